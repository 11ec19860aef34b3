// Browser storage, or memory where a frame on another site is refused it.

/** What the browser would not store. The widget has the shop's page keep it. */
export const refused = { values: {}, onChange() {} };

function store(kind) {
  return {
    get(key) {
      try {
        return refused.values[key] ?? JSON.parse(window[kind].getItem(`kefu.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[kind].setItem(`kefu.${key}`, JSON.stringify(value));
        delete refused.values[key];
      } catch {
        refused.values[key] = JSON.parse(JSON.stringify(value));
        refused.onChange();
      }
    },
  };
}

export const tabStore = store("sessionStorage");
export const lastingStore = store("localStorage");
