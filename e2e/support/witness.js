/**
 * Runs in the page. At the start of each press it reports what a person could read there: for each proposal that the
 * press could decide, its status, what it would write, and how long it had been on screen.
 */
export function witnessPresses() {
  const since = { id: null, at: 0 };
  const cardId = () => Number(document.querySelector("article")?.ariaLabel.split(" ")[1]);
  new MutationObserver(() => {
    if (!Object.is(cardId(), since.id)) Object.assign(since, { id: cardId(), at: performance.now() });
  }).observe(document, { childList: true, subtree: true });

  function onCard(card) {
    const rows = [...card.querySelectorAll("table")]
      .filter((table) => table.textContent.match(/Delete|Left out/))
      .flatMap((table) => [...table.querySelectorAll("tbody tr")])
      .filter((row) => row.cells[0].textContent === "Delete");
    const cents = [...card.querySelectorAll("dt")].find((term) => term.textContent === "Cents");
    return {
      id: cardId(),
      writes: cents
        ? [Number(cents.nextElementSibling.textContent)]
        : rows.map((row) => Number(row.cells[1].textContent)),
      isApproved: card.querySelector("header").textContent.includes("Approved"),
      shownFor: performance.now() - since.at,
    };
  }

  function inTable(row) {
    const cell = (label) => row.querySelector(`[data-label=${label}]`)?.textContent;
    const written = cell("cents")?.match(/\d+/g) ?? cell("Change").match(/(?<=invoices id )\d+/g);
    return { id: Number(/\d+/.exec(cell("Proposal"))), writes: written.map(Number), shownFor: Infinity };
  }

  function report({ type, key, target }) {
    const [dialog, card] = [document.querySelector("dialog[open]"), document.querySelector("article")];
    const pressed = type === "keydown" ? key : target.closest("button")?.textContent;
    if (!/^(a|Enter|Approve.*|Reject.*)$/.test(pressed)) return;
    const table = [...(dialog?.querySelectorAll("tbody tr:has(td)") ?? [])];
    window.noteScreen({ at: Date.now(), shown: table.length > 0 ? table.map(inTable) : card ? [onCard(card)] : [] });
  }
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, report, true);
}
