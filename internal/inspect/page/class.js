const constants = new Map(data.pool.constants.map(constant => [constant.index, constant]));
const hues = { Utf8: "grey", Class: "purple", String: "green", Fieldref: "teal", Methodref: "blue", InterfaceMethodref: "blue", NameAndType: "amber" };
const hueOf = constant => hues[constant.tag] ?? "red";
const valueOf = constant => constant.tag === "Utf8" ? `"${constant.value}"` : constant.value;
const refsOf = constant => [...constant.refs ?? [], ...data.pool.bootstraps?.[constant.bootstrap] ?? []];
const declaration = (member, rest) => [...member.modifiers, rest].join(" ");

const codePane = make(".scroll"), graphPane = make(".scroll"), graphTitle = make("small"), usersPane = make("");
const poolPane = make(".scroll"), poolRows = new Map(), methodViews = new Map();
const poolFilter = searchBox("Filter by text, kind or #index", showPool);

// layOut places what some constants lead to: a column for each depth, and a row for each leaf.
function layOut(roots) {
  const mostNodes = 150, nodes = new Map();
  let rows = 0;
  const place = (index, column) => {
    if (nodes.has(index) || nodes.size === mostNodes || !constants.has(index)) return;
    const node = { constant: constants.get(index), column };
    nodes.set(index, node);
    const children = refsOf(node.constant).map(ref => place(ref, column + 1)).filter(Boolean);
    node.row = children.length ? (children[0].row + children.at(-1).row) / 2 : rows++;
    return node;
  };
  roots.forEach(index => place(index, 0));
  return { nodes, rows, cut: nodes.size === mostNodes };
}

function showGraph(roots, title) {
  const { nodes, rows, cut } = layOut(roots);
  const columns = Math.max(3, ...[...nodes.values()].map(node => node.column + 1));
  const gap = 36, pitch = 47, width = Math.max(170, (graphPane.clientWidth - 16 - gap * (columns - 1)) / columns);
  const left = node => node.column * (width + gap), middle = node => node.row * pitch + 21;
  const svg = name => document.createElementNS("http://www.w3.org/2000/svg", name);
  const edges = svg("svg"), graph = make(".graph", edges);
  Object.assign(graph.style, { width: columns * (width + gap) - gap + "px", height: rows * pitch + "px" });
  for (const node of nodes.values()) {
    const { constant } = node, from = left(node) + width;
    for (const child of refsOf(constant).map(ref => nodes.get(ref)).filter(Boolean)) {
      edges.appendChild(svg("path")).setAttribute("d",
        `M${from} ${middle(node)} C${from + gap / 2} ${middle(node)} ${left(child) - gap / 2} ${middle(child)} ${left(child)} ${middle(child)}`);
    }
    const box = button(".node", () => chooseConstant(constant.index),
      make("span", `#${constant.index} ${constant.tag}`), make("span", withoutPackages(valueOf(constant))));
    Object.assign(box.style, { left: left(node) + "px", top: node.row * pitch + "px", width: width + "px" });
    graph.append(tinted(titled(box, valueOf(constant)), hueOf(constant)));
  }
  fill(graphPane, nodes.size ? graph : make("span.faint", "Choose a line, an instruction or a constant."));
  fill(graphTitle, title && ` ${title}${cut ? ", the first " + nodes.size : ""}`);
  choose(poolPane, [...nodes.keys()].map(index => poolRows.get(index)));
}

function chooseConstant(index) {
  const constant = constants.get(index), mostUsers = 24, users = [], rows = [];
  showGraph([index], `#${index} and what it refers to`);
  for (const other of constants.values()) {
    if (refsOf(other).includes(index)) users.push(() => button(".chip", () => chooseConstant(other.index), `#${other.index} ${other.tag}`));
  }
  for (const method of data.methods) {
    for (const line of method.code?.lines ?? []) {
      const using = line.instructions.filter(instruction => instruction.constant === index);
      rows.push(...using.map(instruction => methodViews.get(method).rows.get(instruction)));
      if (using.length) users.push(() => button(".chip", () => chooseLine(method, line), `${method.name}, line ${line.number ?? "?"}`));
    }
  }
  choose(codePane, rows);
  fill(usersPane, make(".row", make("span.wrap", valueOf(constant).slice(0, 400))), users.length > 0 &&
    [make("span.faint", "Used by "), users.slice(0, mostUsers).map(user => user()), users.length > mostUsers && ` and ${users.length - mostUsers} more`]);
}

function chooseLine(method, line) {
  const view = methodViews.get(method);
  view.open();
  choose(codePane, [line, ...line.instructions].map(part => view.rows.get(part)));
  fill(usersPane);
  showGraph(line.instructions.map(instruction => instruction.constant), `${method.name}, ${lineSummary(line)}`);
}

function lineSummary(line) {
  return (line.number ? `line ${line.number}: ` : "") + count(line.instructions.length, "instruction") +
    (line.constants ? ", " + count(line.constants, "constant") : "");
}

// methodView makes its rows when it is first opened, since a class may have megabytes of code.
function methodView(method) {
  const rows = new Map(), { code } = method;
  const element = make("details", titled(make("summary", declaration(method, withoutPackages(method.signature))), method.descriptor));
  const row = (part, made) => rows.set(part, made).get(part);
  const open = () => {
    element.open = true;
    if (element.children.length > 1) return;
    element.append(!code ? make(".row.faint", "no bytecode") : make("",
      make(".row.faint", `${count(code.size, "byte")}, ${count(code.maxLocals, "local")}, ${count(code.maxStack, "stack slot")}`),
      code.lines.map(line => [
        row(line, button(".row.line", () => chooseLine(method, line), lineSummary(line))),
        line.instructions.map(instruction => row(instruction, constants.has(instruction.constant)
          ? button(".row", () => chooseConstant(instruction.constant), instructionCells(instruction))
          : make(".row", instructionCells(instruction))))]),
      code.handlers?.map(h => make(".row.line", make("span.wrap", `handler: from ${h.start} up to ${h.end}, ${h.type} goes to ${h.target}`)))));
  };
  element.addEventListener("toggle", () => element.open && open());
  methodViews.set(method, { element, rows, open });
  return element;
}

function showPool() {
  const wanted = poolFilter.value.toLowerCase();
  poolRows.clear();
  fillSome(poolPane, data.pool.constants.filter(c => `#${c.index} ${c.tag} ${c.value}`.toLowerCase().includes(wanted)), constant => {
    const row = button(".row", () => chooseConstant(constant.index),
      make("span.number", "#" + constant.index), make("span.tag", constant.tag), make("span.rest", valueOf(constant).slice(0, 400)));
    return poolRows.set(constant.index, tinted(row, hueOf(constant))).get(constant.index);
  });
}

function instanceCard({ layout, instanceSize }) {
  const hue = part => !part.type ? "grey" : part.holder === data.name ? "blue" : "purple";
  const rows = layout.map(part => make(".row", make("span.number", part.offset), make("span.number", part.size + " B"),
    make("span.wrap", part.type ? `${part.type} ${part.name}` : part.name, part.holder && part.holder !== data.name && make("span.faint", ", from " + part.holder))));
  const list = make("", rows), bytesPerRow = Math.min(instanceSize, 32);
  return card("", ["Instance ", make("small", count(instanceSize, "byte"))], make(".layout", layout.map((part, i) => {
    const block = tinted(titled(button(".mono", () => choose(list, [rows[i]]), part.name), part.name), hue(part));
    block.style.width = 100 * part.size / bytesPerRow + "%";
    return block;
  })), list);
}

function structureView() {
  const structure = data.structure ?? { superclasses: [data.super], interfaces: data.interfaces ?? [] };
  const listCard = (title, rows) => rows?.length > 0 && card("", title, rows);
  const showMethod = method => {
    openView("Code and constants");
    if (method.code) chooseLine(method, method.code.lines[0]);
  };
  const declared = new Map(data.methods.map(m => [m.signature.replace(" ", () => ` ${data.name}.`), m]));
  const slots = table => table?.map((slot, i) => {
    const cells = [make("span.number", i), titled(make("span.wrap", withoutPackages(slot)), slot)];
    return declared.has(slot) ? button(".row.op", () => showMethod(declared.get(slot)), cells) : make(".row", cells);
  });
  const fields = wanted => data.fields.filter(field => field.modifiers.includes("static") === wanted).map(field => make(".row",
    make("span.wrap", declaration(field, `${withoutPackages(field.type)} ${field.name}`), field.constant > 0 && " = " + constants.get(field.constant).value)));
  const supertypes = (word, names) => names.filter(Boolean).map(name => make(".row", make("span.faint", word), make("span.wrap", name)));
  return make(".halves",
    make(".stack",
      listCard("Supertypes", [...supertypes("extends   ", structure.superclasses), ...supertypes("implements", structure.interfaces)]),
      structure.layout ? instanceCard(structure) : listCard("Instance fields", fields(false)),
      listCard("Static fields", fields(true)),
      listCard("Methods", data.methods.map(method => button(".row", () => showMethod(method),
        make("span.tag.faint", method.dispatch), make("span.wrap", declaration(method, withoutPackages(method.signature))))))),
    make(".stack",
      listCard("Virtual table", slots(structure.vtable)),
      structure.itables?.map(table => listCard(["Interface table ", make("small", table.interface)], slots(table.slots)))));
}

const fullness = Object.assign(make("meter"), { max: data.pool.limit, value: data.pool.count });
const openView = showPage(data.name, [
  make("h1", make("small", declaration(data, data.kind) + " "), data.name),
  make(".faint", [`${data.origin}, ${count(data.fileSize, "byte")}`, `version ${data.major}.${data.minor}`,
    data.structure && `loader ${data.structure.loader}`, data.structure?.module && `module ${data.structure.module}`].filter(Boolean).join("  ·  ")),
  data.error?.split("\n").map(line => make(".error.mono", line)),
], {
  "Code and constants": make(".split.tall",
    card(".pane", "Bytecode", fill(codePane, data.methods.map(methodView))),
    make(".stack",
      card(".pane.upper", ["Constant graph ", graphTitle], graphPane, usersPane),
      card(".pane.grow", ["Constant pool ", make("small", `${data.pool.count.toLocaleString("en")} of ${count(data.pool.limit, "slot")}`), fullness],
        make(".controls", poolFilter), poolPane))),
  "Structure": structureView(),
});

showPool();
const withCode = data.methods.filter(method => method.code);
if (withCode.reduce((size, method) => size + method.code.size, 0) < 2000) withCode.forEach(method => methodViews.get(method).open());
const firstMethod = withCode.find(method => method.name === "main") ?? withCode.find(method => method.name === "run") ?? withCode[0];
if (firstMethod) chooseLine(firstMethod, firstMethod.code.lines.reduce((best, line) => line.constants > best.constants ? line : best));
else showGraph([]);
