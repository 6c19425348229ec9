// Passkeys. A form with a field marked data-prompt is sent with the authenticator's response in that field.

import { find } from "./page.js";

/**
 * What the server asks of the authenticator. Bytes are in base64.
 * @typedef {object} Prompt
 * @property {string} challenge
 * @property {string} relying_party
 * @property {string[]} ids
 * @property {string} user_name
 * @property {string} user_handle
 */

/** ES256, EdDSA and RS256, by their COSE numbers. */
const algorithms = [-7, -8, -257];
const timeout = 300_000;

/** @param {string} text */
const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** @param {ArrayBuffer | null} buffer */
const base64 = (buffer) => (buffer ? btoa(String.fromCharCode(...new Uint8Array(buffer))) : "");

/**
 * @param {Prompt} prompt
 * @returns {PublicKeyCredentialDescriptor[]}
 */
const enrolled = (prompt) => prompt.ids.map((id) => ({ type: "public-key", id: bytes(id) }));

/** @param {Prompt} prompt */
async function make(prompt) {
  const { rawId, response } = /** @type {PublicKeyCredential & {response: AuthenticatorAttestationResponse}} */ (
    await navigator.credentials.create({
      publicKey: {
        challenge: bytes(prompt.challenge),
        rp: { id: prompt.relying_party, name: "Countersign" },
        user: { id: bytes(prompt.user_handle), name: prompt.user_name, displayName: prompt.user_name },
        pubKeyCredParams: algorithms.map((alg) => ({ type: "public-key", alg })),
        excludeCredentials: enrolled(prompt),
        authenticatorSelection: { residentKey: "required", requireResidentKey: true, userVerification: "required" },
        timeout,
      },
    })
  );
  return {
    id: base64(rawId),
    client_data: base64(response.clientDataJSON),
    authenticator_data: base64(response.getAuthenticatorData()),
    public_key: base64(response.getPublicKey()),
  };
}

/** @param {Prompt} prompt */
async function use(prompt) {
  const { rawId, response } = /** @type {PublicKeyCredential & {response: AuthenticatorAssertionResponse}} */ (
    await navigator.credentials.get({
      publicKey: {
        challenge: bytes(prompt.challenge),
        rpId: prompt.relying_party,
        allowCredentials: enrolled(prompt),
        userVerification: "required",
        timeout,
      },
    })
  );
  return {
    id: base64(rawId),
    client_data: base64(response.clientDataJSON),
    authenticator_data: base64(response.authenticatorData),
    signature: base64(response.signature),
    user_handle: base64(response.userHandle),
  };
}

/**
 * @param {HTMLInputElement} field
 * @param {URLSearchParams} body the form, which says what is to be signed
 * @returns {Promise<string | undefined>} the name of a problem, if there is one
 */
async function fill(field, body) {
  if (location.origin !== field.dataset.origin) return "elsewhere";
  try {
    const answer = await fetch(field.dataset.prompt ?? "", { method: "POST", body });
    // The form is then refused for the same reason, on a page that gives it.
    if (!answer.ok) return;
    field.value = JSON.stringify(await (field.name === "made" ? make : use)(await answer.json()));
  } catch (error) {
    return error instanceof DOMException && error.name === "InvalidStateError" ? "duplicate" : "failed";
  }
}

/** @param {SubmitEvent} event */
async function submit(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  const field = find("[data-prompt]", form);
  const message = find(".passkey-problem", form);
  if (!(field instanceof HTMLInputElement) || !message) return;
  field.value = "";
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  // A rejection needs no proof, and a code stands in for the passkey.
  if (event.submitter?.hasAttribute("formnovalidate") || body.get("code")?.trim()) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  message.textContent = "";
  const problem = await fill(field, body);
  form.ariaBusy = null;
  if (problem) message.textContent = message.dataset[problem] ?? "";
  else form.submit();
}

export function startPasskeys() {
  document.addEventListener("submit", submit);
}
