// The chat on a shop's own page: <script src="https://HOST/embed.js" data-token="…" defer></script>
// Styles are set through the DOM, so the page's CSS and its content security policy leave them alone.

(() => {
  const script = document.currentScript;
  const chat = new URL("./?widget", script.src);
  const language = script.dataset.lang || document.documentElement.lang;
  const wording = {{ wording | tojson }};
  const words = wording[(language || navigator.language).toLowerCase().split(/[-_]/)[0]] ?? wording.en;
  const label = script.dataset.label || words.title;
  let ready = false;
  let renewing = false;
  let product = script.dataset.product;
  let token = script.dataset.token;
  if (language) chat.searchParams.set("lang", language);

  const launcher = document.createElement("button");
  launcher.type = "button";
  launcher.textContent = label;
  launcher.style.cssText = `position: fixed; right: 16px; bottom: 16px; z-index: 2147483000; min-width: 52px;
    height: 52px; padding: 0 16px; border: 0; border-radius: 26px; background: #0b6e63; color: #fff; cursor: pointer;
    font: 600 16px system-ui, sans-serif; box-shadow: 0 4px 16px #0004`;

  const frame = document.createElement("iframe");
  frame.title = label;
  frame.style.cssText = `position: fixed; z-index: 2147483000; border: 0; display: none; background: #fff;
    box-shadow: 0 8px 40px #0004`;
  const phone = matchMedia("(max-width: 480px), (max-height: 480px)");
  const FULL = { right: "0", bottom: "0", width: "100%", height: "100%", borderRadius: "0" };
  const CORNER = { right: "8px", bottom: "76px", width: "400px", height: "min(680px, 100dvh - 84px)", borderRadius: "16px" };
  const place = () => Object.assign(frame.style, phone.matches ? FULL : CORNER);
  phone.addEventListener("change", place);
  place();

  const dot = document.createElement("span");
  dot.style.cssText = `position: absolute; top: -2px; right: -2px; width: 14px; height: 14px; border: 2px solid #fff;
    border-radius: 50%; background: #d92d20; display: none`;
  launcher.append(dot);

  const isOpen = () => frame.style.display !== "none";
  const tell = (message) => ready && frame.contentWindow.postMessage(message, chat.origin);
  const given = () => ({ token, thread: script.dataset.thread });

  /** What the chat has asked this page to keep, where the browser gives a frame no storage. */
  function kept(values) {
    try {
      if (values) sessionStorage.setItem("kefu.widget", JSON.stringify(values));
      return JSON.parse(sessionStorage.getItem("kefu.widget"));
    } catch {
      return null;
    }
  }

  function load() {
    if (!frame.src) frame.src = chat;
  }

  /** On a phone the chat covers the page, so it has an entry in the history, and Back closes it. */
  function show(open) {
    const hasEntry = Boolean(history.state?.kefuChat);
    if (open && phone.matches && !hasEntry) history.pushState({ ...history.state, kefuChat: true }, "");
    if (!open && isOpen() && hasEntry) history.back();
    if (open) load();
    if (open && !kept()) kept({});
    frame.style.display = open ? "block" : "none";
    launcher.setAttribute("aria-expanded", open);
    tell({ kefu: "shown", open });
    (open ? frame : launcher).focus();
  }

  function showUnread(unread) {
    dot.style.display = unread ? "block" : "none";
    launcher.setAttribute("aria-label", unread ? `${label} · ${words.new_reply}` : label);
    launcher.toggleAttribute("data-unread", unread);
  }

  /** An empty answer to `kefu:expired` is a renewal that failed. Any other lack of a token is a logout. */
  function renewToken(fresh) {
    if (fresh !== "" || !renewing) setToken(fresh);
  }

  function setProduct(fresh) {
    product = String(fresh ?? "");
    tell({ kefu: "product", product });
  }

  function setToken(fresh) {
    renewing = false;
    token = fresh || "";
    if (token) load();
    tell({ kefu: "token", ...given() });
  }

  launcher.setAttribute("aria-expanded", false);
  launcher.addEventListener("click", () => show(!isOpen()));
  window.addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== chat.origin) return;
    ready = true;
    if (data === "kefu:ready") tell({ kefu: "start", ...given(), product, open: isOpen(), kept: kept() });
    if (data === "kefu:close") show(false);
    if (data === "kefu:expired") {
      renewing = true;
      window.dispatchEvent(new Event("kefu:expired"));
    }
    if (data?.kefu === "keep") kept(data.kept);
    if (data?.kefu === "unread") showUnread(data.unread);
  });
  new MutationObserver(() => setToken(script.dataset.token)).observe(script, { attributeFilter: ["data-token"] });
  new MutationObserver(() => setProduct(script.dataset.product)).observe(script, { attributeFilter: ["data-product"] });
  window.addEventListener("popstate", () => phone.matches && isOpen() && !history.state?.kefuChat && show(false));
  window.kefu = { open: () => show(true), close: () => show(false), setToken: renewToken, setProduct };

  // Even closed, the chat sends what was left unsent on the last page, and watches for replies.
  if (token || kept()) load();
  function mount() {
    document.body.append(launcher, frame);
    // The page was reloaded, or come back to, with the chat open.
    if (history.state?.kefuChat) show(true);
  }
  if (document.body) mount();
  else document.addEventListener("DOMContentLoaded", mount);
})();
