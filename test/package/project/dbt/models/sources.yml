sources:
  - name: shop
    tables:
      - name: orders
        loaded_at_query: "select timestamp '{{ 2000 + 20 }}-10-20 09:00:00'"
        freshness:
          warn_after: { count: 1, period: hour }
          error_after: { count: 2, period: hour }
