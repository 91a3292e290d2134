import ts from 'typescript';

const printer = ts.createPrinter({ removeComments: true });

/** A line for each export, and for each member of every type that an export leads to. */
export function declarationsOf(entryPoints: Record<string, string>): string[] {
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [], lib: ['lib.es2023.d.ts'] };
  const program = ts.createProgram(Object.values(entryPoints), options);
  const checker = program.getTypeChecker();
  const lines = [];
  const reached = new Set();

  function reach(symbol) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target.declarations ?? [])
      if (!declaration.getSourceFile().isDeclarationFile) reached.add(declaration);
  }

  function follow(node) {
    const name = node.typeName ?? (ts.isExpressionWithTypeArguments(node) && node.expression);
    const symbol = name && checker.getSymbolAtLocation(name);
    if (symbol) reach(symbol);
    ts.forEachChild(node, follow);
  }

  function textOf(node) {
    follow(node);
    return printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, ' ');
  }

  /** Each has a line of its own, so that a new one changes no old line. */
  function alternativesOf(node) {
    const type = checker.getTypeFromTypeNode(node);
    if (type.isUnion() && type.types.every((each) => each.isStringLiteral()))
      return type.types.map(({ value }) => `'${value}'`);
    return (ts.isUnionTypeNode(node) ? node.types : [node]).map(textOf);
  }

  function describe(node) {
    const name = node.name.getText();
    if (ts.isTypeParameterDeclaration(node)) return [];
    if (ts.isTypeAliasDeclaration(node)) return alternativesOf(node.type).map((each) => `${name} = ${each}`);
    if (ts.isFunctionDeclaration(node)) {
      const parameters = node.parameters.map(
        (each) => `${checker.isOptionalParameter(each) ? 'optional ' : ''}${textOf(each.type)}`,
      );
      return `${name}(${parameters.join(', ')}): ${textOf(node.type)}`;
    }
    if (!ts.isInterfaceDeclaration(node)) throw new Error(`Teach this file to describe ${name}`);
    return [
      ...(node.heritageClauses ?? []).map((clause) => `${name} ${textOf(clause).trim()}`),
      ...node.members.flatMap((member) =>
        ts.isPropertySignature(member)
          ? alternativesOf(member.type).map(
              (each) => `${name}.${member.name.getText()}${member.questionToken ? '?' : ''}: ${each}`,
            )
          : `${name}.${textOf(member)}`,
      ),
    ];
  }

  for (const [entryPoint, path] of Object.entries(entryPoints))
    for (const symbol of checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(path)),
    )) {
      lines.push(`${entryPoint} exports ${symbol.name}`);
      reach(symbol);
    }
  for (const declaration of reached) lines.push(describe(declaration));
  return lines.flat();
}
