const SAID_FOR_MS = 4000;

export function enableCopying() {
  document.addEventListener("click", async (event) => {
    const script = event.target.closest(".copy")?.closest(".script");
    if (script) {
      const said = script.querySelector(".copied");
      said.textContent = (await copy(script.querySelector("code")))
        ? "Copied"
        : "Selected. Press Ctrl+C.";
      setTimeout(() => (said.textContent = ""), SAID_FOR_MS);
    }
  });
}

async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    return true;
  } catch {
    // Browsers offer the clipboard only over HTTPS and on localhost.
    getSelection().selectAllChildren(code);
    return document.execCommand("copy");
  }
}
