import { dialect } from './dialect.js';

/** The policies of the table `t` that govern a SELECT by the role `reader`. The role 0 is PUBLIC. */
const POLICIES = `SELECT FROM pg_catalog.pg_policy p
      WHERE p.polrelid = t.oid AND p.polcmd IN ('r', '*')
        AND EXISTS (SELECT FROM unnest(p.polroles) AS role
                    WHERE CASE role WHEN 0 THEN true ELSE pg_has_role(reader.oid, role, 'USAGE') END)`;

const SHOWS_ALL = "pg_get_expr(p.polqual, p.polrelid) = 'true'";

/**
 * A view reads its tables as its owner, unless it is a security invoker, so `row_security_active` would not do.
 * A role with a policy of `USING (true)` sees every row, unless a restrictive one narrows that.
 */
export const restrictedTables = (names: readonly string[]): string => `
    WITH RECURSIVE login AS (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = current_user),
    reading (root, relation, reader, invoker) AS (
      SELECT r.oid, r.oid, login.oid, login.oid FROM pg_catalog.pg_class r, login
      WHERE r.relname IN (${names.map(dialect.string).join(', ')})
      UNION
      SELECT root, d.refobjid,
             CASE WHEN array_to_string(v.reloptions, ' ') ~* 'security_invoker=(t|y|on|1)' THEN invoker ELSE v.relowner END,
             CASE v.relkind WHEN 'm' THEN v.relowner ELSE invoker END
      FROM reading
      JOIN pg_catalog.pg_class v ON v.oid = relation AND v.relkind IN ('v', 'm')
      JOIN pg_catalog.pg_rewrite w ON w.ev_class = v.oid AND w.ev_type = '1'
      JOIN pg_catalog.pg_depend d ON d.classid = w.tableoid AND d.objid = w.oid AND d.refclassid = v.tableoid)
    SELECT DISTINCT n.nspname, r.relname, tn.nspname || '.' || t.relname
    FROM reading
    JOIN pg_catalog.pg_class r ON r.oid = root
    JOIN pg_catalog.pg_namespace n ON n.oid = r.relnamespace
    JOIN pg_catalog.pg_class t ON t.oid = relation AND t.relrowsecurity
    JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
    JOIN pg_catalog.pg_roles reader ON reader.oid = reading.reader AND NOT reader.rolsuper AND NOT reader.rolbypassrls
    WHERE (t.relforcerowsecurity OR NOT pg_has_role(reader.oid, t.relowner, 'USAGE'))
      AND (NOT EXISTS (${POLICIES} AND p.polpermissive AND ${SHOWS_ALL})
        OR EXISTS (${POLICIES} AND NOT p.polpermissive AND NOT ${SHOWS_ALL}))
    ORDER BY 3`;
