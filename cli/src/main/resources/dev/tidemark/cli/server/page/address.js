// All that a reader has chosen is in the address: #view/name?key=value.
import { useEffect, useState } from "preact/hooks";

/** A stray % stays as it is. */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch (malformed) {
    return text;
  }
}

function parse(hash) {
  const [, view, name = "", query = ""] = hash.match(/^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s);
  return { view, name: decode(name), params: Object.fromEntries(new URLSearchParams(query)) };
}

export function hashOf({ view, name = "", params = {} }) {
  const query = new URLSearchParams(
    Object.entries(params).filter(([, value]) => (value ?? "") !== ""),
  ).toString();
  return `#${view}${name && `/${encodeURIComponent(name)}`}${query && `?${query}`}`;
}

export const timeParam = (time) => new Date(time).toISOString().replace(".000Z", "Z");

export function useAddress(views) {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const parsed = parse(hash);
  const place = { ...parsed, view: views.includes(parsed.view) ? parsed.view : views[0] };
  const move = (how, target) => {
    history[how](null, "", hashOf(target));
    setHash(location.hash);
  };
  const changed = (params) => ({ ...place, params: { ...place.params, ...params } });
  return {
    ...place,
    changed,
    /** A parameter's time in milliseconds, or null. */
    time: (key) => Date.parse(place.params[key]) || null,
    go: (target) => move("pushState", target),
    /** For typing and zooming, which shouldn't fill the history. */
    adjust: (params) => move("replaceState", changed(params)),
  };
}
