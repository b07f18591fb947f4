// A figure opens at full size, to be panned, on a tap or from the button under it.
{
  const dialog = document.querySelector("dialog");
  const enlarge = (figure) => {
    dialog.querySelector("img")?.remove();
    dialog.append(Object.assign(new Image(), { src: figure.src, alt: figure.alt }));
    dialog.showModal();
    dialog.scrollTo(0, 0);
  };
  dialog.addEventListener("click", () => dialog.close());
  for (const block of document.querySelectorAll("main > *")) {
    if (!block.querySelector("img")) continue;
    // A slider holds many pictures, and shows one.
    const shown = () => [...block.querySelectorAll("img")].find((image) => image.offsetWidth);
    const button = document.createElement("button");
    Object.assign(button, { className: "enlarge", textContent: "Enlarge" });
    block.append(button);
    block.classList.add("figure");
    block.addEventListener("click", ({ target }) => {
      if (target === button || target.matches("img")) enlarge(shown());
    });
  }
}
