// The server's access token: signing in and out. `signinchange` tells that either has happened.

import { askText } from "./dialogs.js";
import { t } from "./i18n.js";
import { recall, remember } from "./preferences.js";

let asking = null;
/** Who has dismissed the question is not asked again, but gets a button. */
let hasDeclined = false;

export const needsSignIn = () => hasDeclined;

/** The server prints its address with `#token=…`. The token is kept, and taken out of sight. */
export function takeTokenFromAddress() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return;
  remember("token", decodeURIComponent(token));
  hasDeclined = false;
  history.replaceState(null, "", "#/");
}

export const askTokenIfWilling = () => !hasDeclined && askToken();

/** One question serves all the requests that were refused at the same time. */
export function askToken() {
  const labels = {
    title: t("token.title"),
    label: t("token.label"),
    hint: t(recall("token") ? "token.wrong" : "token.hint"),
    submit: t("token.submit"),
  };
  asking ??= askText({ ...labels, type: "password", pattern: "\\s*[!-~]+\\s*" }).then((token) => {
    if (token) remember("token", token);
    [asking, hasDeclined] = [null, !token];
    dispatchEvent(new Event("signinchange"));
    return token;
  });
  return asking;
}

/** Steps that are not saved yet stay in the browser, and are sent after the next sign-in. */
export function signOut() {
  // Leaving the document first saves any typed text under the annotator's name.
  dispatchEvent(new Event("leave"));
  history.replaceState(null, "", "#/");
  hasDeclined = Boolean(recall("token"));
  for (const key of ["token", "annotator"]) remember(key, null);
  dispatchEvent(new Event("redraw"));
}
