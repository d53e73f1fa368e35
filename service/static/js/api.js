// The only way to the server: its /v1 API.

import { askText } from "./dialogs.js";
import { t } from "./i18n.js";
import { recall, remember } from "./preferences.js";

/** Refusals that may pass: a missing token, a timeout, a full server. */
const PASSING = [401, 403, 408, 429];

class RequestError extends Error {
  constructor(message, status = 0, body = {}) {
    super(message);
    this.body = body;
    /** Whether the same request is bound to fail again. */
    this.isFinal = status >= 400 && status < 500 && !PASSING.includes(status);
  }
}

/** The server prints its address with `#token=…`. The token is kept, and taken out of sight. */
export function takeTokenFromAddress() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return;
  remember("token", decodeURIComponent(token));
  history.replaceState(null, "", "#/");
}

let asking = null;

/** One question serves all the requests that were refused at the same time. */
function askToken() {
  const hint = t(recall("token") ? "token.wrong" : "token.hint");
  const labels = {
    title: t("token.title"),
    label: t("token.label"),
    hint,
    submit: t("token.submit"),
  };
  asking ??= askText({ ...labels, type: "password", pattern: "\\s*[!-~]+\\s*" }).then((token) => {
    if (token) remember("token", token);
    asking = null;
    return token;
  });
  return asking;
}

async function send(method, path, options) {
  const { query = {}, json, form, keepalive, timeout } = options;
  const token = recall("token");
  const parameters = new URLSearchParams(
    Object.entries(query).filter(([, value]) => value != null),
  );
  const headers = {
    ...(json && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const body = json ? JSON.stringify(json) : form;
  const url = `v1/${path}${parameters.size ? "?" : ""}${parameters}`;
  const signal = timeout && AbortSignal.timeout(timeout);
  const response = await fetch(url, { method, headers, body, keepalive, signal }).catch(
    unreachable,
  );
  if (response.ok) return response;
  if (response.status === 401 && (await askToken())) return send(method, path, options);
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? t("error.status", { status: response.status });
  throw new RequestError(message, response.status, problem);
}

function unreachable() {
  throw new RequestError(t("error.unreachable"));
}

/** `options` has a `query`, a `json` or `form` body, and a `timeout` in milliseconds. */
export async function request(method, path, options = {}) {
  return (await send(method, path, options)).json().catch(unreachable);
}

/** A link could not carry the token, so the file is fetched and then handed to the browser. */
export async function download(path, query) {
  const response = await send("GET", path, { query });
  const name = response.headers.get("Content-Disposition").split("UTF-8''")[1];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob().catch(unreachable));
  link.download = decodeURIComponent(name);
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
