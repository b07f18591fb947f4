// What `course present` adds to RISE: slides that fit or scroll, and keys that are safe in a room.
const SCALES = [1.2, 1.1, 1, 0.95, 0.9, 0.85, 0.8, 0.75];

const currentSlide = () => document.querySelector(".slides > .present > .present");
const reveal = (method, ...args) => window.postMessage(JSON.stringify({ method, args }), "/");

// Take the largest size at which all is in view. If there is none, scroll at the usual size.
const fit = (slide) => {
  const boxes = [slide, ...slide.querySelectorAll(".jp-OutputArea-output, .jp-MarkdownOutput")];
  const scrolled = slide.scrollTop;
  const fits = SCALES.some((scale) => {
    slide.style.setProperty("--scale", scale);
    const narrow = boxes.every((box) => box.scrollWidth <= box.clientWidth + 1);
    return narrow && slide.scrollHeight <= slide.clientHeight + 1;
  });
  if (!fits) slide.style.setProperty("--scale", 1);
  slide.scrollTop = scrolled;
};

const scroll = (windows) => currentSlide().scrollBy(0, windows * innerHeight);

// A clicker has no way to scroll, so going forward first shows the rest of a long slide.
const forward = () => {
  const shown = [...currentSlide().querySelectorAll(".jp-Cell:not(.fragment:not(.visible) *)")];
  const hidden = shown.some((cell) => cell.getBoundingClientRect().bottom > innerHeight + 1);
  hidden ? scroll(0.8) : reveal("next");
};

const interrupt = async () => {
  const { baseUrl, token } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const headers = { Authorization: `token ${token}` };
  for (const { id } of await (await fetch(`${baseUrl}api/kernels`, { headers })).json()) {
    await fetch(`${baseUrl}api/kernels/${id}/interrupt`, { method: "POST", headers });
  }
};

const fullScreen = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();

const startShow = (notes) => {
  if (!document.querySelector(".reveal.ready")) return setTimeout(startShow, 50, notes);
  if (document.body.classList.contains("course-show")) return;
  const notebook = document.querySelector(".slides");
  const slides = [...notebook.querySelectorAll(":scope > section > section")];
  let lastRun = null;

  const back = () => reveal("prev");
  const openNotes = () => openSpeakerWindow(slides, notes, currentSlide, press);
  const keys = {
    " ": (event) => (event.shiftKey ? back() : forward()),
    arrowright: forward,
    pagedown: forward,
    arrowleft: back,
    pageup: back,
    arrowdown: () => scroll(0.2),
    arrowup: () => scroll(-0.2),
    home: () => reveal("slide", 0, 0),
    end: () => reveal("slide", slides.length),
    s: openNotes,
    t: openNotes,
    f: fullScreen,
    b: () => reveal("togglePause"),
    ".": () => reveal("togglePause"),
    i: interrupt,
  };
  const press = (event) => {
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    lastRun = null;
    action(event);
  };

  const onKey = (event) => {
    const { key, target } = event;
    if (target.closest(".jp-Dialog, .lm-Menu, .jp-Stdin")) return;
    if (key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey)) {
      lastRun = currentSlide().querySelector(".jp-Cell.jp-mod-active");
      if (lastRun && !event.shiftKey && !event.altKey) return;
      // Jupyter would move on to the next cell, and so leave the slide that has the result.
      event.preventDefault();
      event.stopImmediatePropagation();
      const inPlace = { key, code: "Enter", keyCode: 13, ctrlKey: true, bubbles: true };
      if (lastRun) target.dispatchEvent(new KeyboardEvent("keydown", inPlace));
    } else if (!target.closest(".cm-editor") || key.startsWith("Page")) {
      // Jupyter's own keys would cut, add and convert cells.
      event.stopImmediatePropagation();
      if (!(target.matches("input") && /^(Arrow|Home|End)/.test(key))) press(event);
    }
  };
  window.addEventListener("keydown", onKey, true);

  const refit = () => {
    fit(currentSlide());
    // The end of an output is its result, or the message of its error.
    if (currentSlide().contains(lastRun)) {
      const below = lastRun.getBoundingClientRect().bottom - 0.95 * innerHeight;
      currentSlide().scrollBy(0, Math.max(0, below));
    }
  };
  const sizes = new ResizeObserver(() => requestAnimationFrame(refit));
  for (const part of notebook.querySelectorAll(".jp-Cell, section")) sizes.observe(part);
  for (const type of ["pointerdown", "wheel"]) {
    window.addEventListener(type, () => (lastRun = null), true);
  }
  document.addEventListener("slidechanged", () => {
    if (!currentSlide().contains(document.activeElement)) document.activeElement.blur();
    refit();
  });
  document.addEventListener("fragmentshown", ({ fragment }) => {
    fragment.scrollIntoView({ block: "nearest" });
  });
  document.body.classList.add("course-show");
};
