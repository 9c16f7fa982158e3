const events = data.events ?? [], steps = data.steps ?? [];
const hues = {
  loaded: "blue", verified: "teal", prepared: "purple", resolved: "grey", initialising: "amber", initialised: "green", failed: "red",
  compiled: "accent", optimised: "green", deoptimised: "red", finalised: "purple", unloaded: "ink", collected: "teal", note: "grey",
};
const minorKinds = new Set(["resolved", "compiled", "optimised", "deoptimised", "finalised", "collected", "note"]);
const milliseconds = time => (time / 1000).toFixed(3) + " ms";
const subjectOf = event => event.method ? `${event.class}.${event.method}` : event.class ?? "";
const sentence = event => [subjectOf(event), event.detail, event.duration && `(${milliseconds(event.duration)})`,
  event.thread && event.thread !== "main" && `[${event.thread}]`].filter(Boolean).join(" ");

function timelineView() {
  const lanesPane = make(".scroll"), listPane = make(".scroll"), summary = make("small"), hidden = new Set();
  const filter = searchBox("Filter by class", show), marks = new Map(), rows = new Map();
  let toScale = false;

  function toggle(selector, label, pressed, changed) {
    const element = button(selector, () => {
      changed(pressed = !pressed);
      element.ariaPressed = pressed;
      show();
    }, label);
    element.ariaPressed = pressed;
    return element;
  }

  function chooseEvent(event) {
    choose(lanesPane, [marks.get(event)]);
    choose(listPane, [rows.get(event)]);
  }

  function show() {
    const mostMarks = 4000, wanted = filter.value.toLowerCase();
    const matching = events.filter(event => !hidden.has(event.kind) && subjectOf(event).toLowerCase().includes(wanted));
    const shown = matching.slice(0, mostMarks), lanes = new Map();
    const start = shown.reduce((least, event) => Math.min(least, event.at - (event.duration ?? 0)), Infinity);
    const length = Math.max(1, shown.at(-1)?.at - start);
    const share = i => toScale ? (shown[i].at - start) / length : i / Math.max(1, shown.length - 1);
    const at = (element, left, width) => {
      Object.assign(element.style, { left: 100 * left + "%", width: 100 * width + "%" });
      return element;
    };
    shown.forEach((event, i) => {
      const name = event.class ?? "heap and VM";
      (lanes.get(name) ?? lanes.set(name, []).get(name)).push(i);
    });
    marks.clear();
    rows.clear();
    const ticks = shown.length ? [0, 0.2, 0.4, 0.6, 0.8, 1].map(part => {
      const i = Math.round(part * (shown.length - 1));
      return at(make("span.tick", milliseconds(toScale ? start + part * length : shown[i].at)), toScale ? part : share(i));
    }) : [];
    fill(lanesPane, make(".lane.mono", make("span"), make(".track", ticks)), [...lanes].map(([name, positions]) => {
      const from = share(positions[0]), last = positions.at(-1), to = shown[last].kind === "unloaded" ? share(last) : 1;
      return make(".lane.mono", titled(make("span", withoutPackages(name)), name), make(".track",
        shown[last].class && at(make(".life"), from, to - from),
        positions.map(i => {
          const event = shown[i], width = toScale ? (event.duration ?? 0) / length : 0;
          const mark = button(minorKinds.has(event.kind) ? ".mark.minor" : ".mark", () => chooseEvent(event));
          return marks.set(event, at(tinted(titled(mark, `${event.kind} ${sentence(event)}`), hues[event.kind]), share(i) - width, width)).get(event);
        })));
    }));
    fillSome(listPane, matching, event => rows.set(event, tinted(button(".row", () => chooseEvent(event),
      make("span.time", milliseconds(event.at)), make("span.tag", event.kind), make("span.wrap", sentence(event))), hues[event.kind])).get(event), mostMarks);
    fill(summary, toScale ? "to scale" : "events in order, evenly spaced",
      matching.length > mostMarks && `; the first ${count(mostMarks, "event")} of ${matching.length.toLocaleString("en")}, so filter to see others`);
  }

  const kinds = new Set(events.map(event => event.kind));
  const keys = Object.keys(hues).filter(kind => kinds.has(kind)).map(kind =>
    tinted(toggle(".chip.key", kind, true, on => on ? hidden.delete(kind) : hidden.add(kind)), hues[kind]));
  show();
  return make(".stack.tall",
    card(".pane.upper", ["Life cycle ", summary],
      make(".controls", keys, filter, toggle(".control", "To scale", false, on => toScale = on)), lanesPane),
    card(".pane.grow", "Events", listPane));
}

function stepperView() {
  const codePane = make(".scroll"), codeTitle = make("small"), nativePane = make(".scroll"), status = make("span.mono");
  const stackPane = make(".scroll"), heapPane = make(".scroll"), areaPane = make(".scroll"), objectBoxes = new Map();
  const slider = Object.assign(make("input"), { type: "range", min: 0, max: steps.length - 1, value: 0, ariaLabel: "Step" });
  const back = button(".control.back", () => show(current - 1), "← Back"), forward = button(".control.forward", () => show(current + 1), "Next →");
  const over = button(".control", () => {
    const { thread, depth } = steps[current];
    const next = steps.findIndex((step, i) => i > current && step.thread === thread && step.depth <= depth);
    show(next < 0 ? steps.length - 1 : next);
  }, "Step over");
  const parts = positions => (positions ?? []).map(position => data.parts[position]);
  let current = 0, listed, instructionRows;

  const valueOf = variable => !variable.object ? variable.value
    : button(".reference", () => choose(heapPane, [objectBoxes.get(variable.object)]), variable.value);
  // An absent "before" means that the whole box is new, and nothing in it is singled out.
  const variableRows = (variables, before) => variables?.map(variable => make(
    before && !before.some(old => old.name === variable.name && old.value === variable.value) ? ".row.changed" : ".row",
    make("span.faint", variable.name), make("span.wrap", valueOf(variable))));
  const box = (selector, hue, title, note, ...children) =>
    tinted(make(".box" + selector, titled(make(".title", withoutPackages(title), make("small", " ", note)), title), children), hue);

  function frameBox(frame, before) {
    const place = `pc ${frame.pc}` + (frame.line ? `, line ${frame.line}` : "");
    if (!frame.listing) return box(".quiet", "grey", frame.method, place);
    if (before?.method !== frame.method) before = undefined;
    return box(".frame", "blue", frame.method, place,
      make(".caption", "operand stack", frame.stack ? ", top first" : " is empty"),
      frame.stack?.map((operand, i) => make(before && before.stack?.[i]?.value !== operand.value ? ".operand.changed" : ".operand", valueOf(operand))).reverse(),
      frame.locals && make(".caption", "locals"), variableRows(frame.locals, before && (before.locals ?? [])));
  }

  function showCode(frames) {
    const frame = frames.find(frame => frame.listing), listing = data.listings[frame?.listing - 1];
    if (listing !== listed) {
      listed = listing;
      instructionRows = new Map();
      fill(codePane, listing?.code.lines.map(line => [line.number && make(".row.line", "line " + line.number),
        line.instructions.map(instruction => instructionRows.set(instruction.offset, make(".row", instructionCells(instruction))).get(instruction.offset))]));
    }
    fill(codeTitle, frame && `${frame.pc} in ${withoutPackages(listing.method)}`);
    choose(codePane, [instructionRows?.get(frame?.pc)]);
  }

  function show(wanted) {
    current = slider.value = Math.max(0, Math.min(wanted, steps.length - 1));
    const step = steps[current], frames = parts(step.frames);
    const previous = steps[current - 1]?.thread === step.thread ? steps[current - 1] : {}, framesBefore = parts(previous.frames);
    back.disabled = current === 0;
    forward.disabled = over.disabled = current === steps.length - 1;
    fill(status, `step ${current + 1} of ${steps.length}, thread ${step.thread}, ${milliseconds(step.at)}`);
    showCode(frames);
    fill(stackPane, frames.map((frame, i) => !frame.native && frameBox(frame, framesBefore[i + previous.depth - step.depth])),
      step.depth > frames.length && make(".faint", `and at least ${count(step.depth - frames.length, "frame")} more`));
    fill(nativePane, frames.map((frame, i) => frame.native &&
      box(i ? ".quiet" : ".chosen", "amber", frame.method, i ? "has called " + withoutPackages(frames[i - 1].method) : "is about to run")));
    objectBoxes.clear();
    fill(heapPane, parts(step.objects).map(object => {
      const before = parts(previous.objects).find(old => old.number === object.number);
      return objectBoxes.set(object.number, box(before || !previous.frames ? "" : ".changed", "green", object.label, count(object.size, "byte"),
        variableRows(object.fields, before?.fields), object.more && make(".row.faint", `and ${object.more} more`))).get(object.number);
    }));
    const mostResolved = 8, happened = events.slice(0, step.events), fresh = new Set(events.slice(previous.events ?? step.events, step.events));
    fill(areaPane, parts(step.classes).map(type => {
      const resolved = happened.filter(event => event.kind === "resolved" && event.class === type.class);
      return box("", "purple", type.class, type.stage,
        type.fields && make(".caption", "static fields"), variableRows(type.fields, parts(previous.classes).find(old => old.class === type.class)?.fields),
        resolved.length > 0 && make(".caption", count(resolved.length, "constant"), " resolved", resolved.length > mostResolved && ", the latest"),
        resolved.slice(-mostResolved).map(event => titled(make(fresh.has(event) ? ".row.changed" : ".row",
          make("span.faint", "#" + event.constant), make("span.rest", withoutPackages(event.detail.split(" ").slice(2).join(" ")))), event.detail)));
    }));
  }

  const view = make(".stack",
    make(".card.controls", back, forward, over, slider, status),
    make(".machine.tall",
      make(".stack", card(".pane.grow.code", ["pc ", codeTitle], codePane), card(".pane.upper.native", "Native method stack", nativePane)),
      card(".pane.frames", "Java stack", stackPane), card(".pane.heap", "Heap", heapPane), card(".pane.area", "Method area", areaPane)));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  document.addEventListener("keydown", event => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !view.hidden && event.target !== slider) show(current + move);
  });
  requestAnimationFrame(() => show(current)); // scrolling to the pc needs a layout
  show(0);
  return view;
}

const classCount = new Set(events.map(event => event.class).filter(Boolean)).size;
const title = events.find(event => event.kind === "loaded" && !["'bootstrap'", "'platform'"].includes(event.loader))?.class ?? "a run";
showPage("Trace of " + title, [
  make("h1", make("small", "trace of "), title),
  make(".faint", [count(classCount, "class"), count(events.length, "event") + (data.omitted ? `, and ${data.omitted.toLocaleString("en")} more that did not fit` : ""),
    steps.length && count(steps.length, "step")].filter(Boolean).join("  ·  ")),
], { ...steps.length && { "Stepper": stepperView() }, "Timeline": timelineView() });
