// What the examples in the manual import. A test sets the model before it runs one.

/** @type {any} */
export let model;

export function useModel(/** @type {unknown} */ scripted) {
  model = scripted;
}

export const payments = {
  /** @type {string[]} */
  made: [],
  async refund(/** @type {string} */ order, /** @type {number} */ amount) {
    if (order === "fail") throw new Error("the bank refused");
    payments.made.push(`${order} ${amount}`);
    return `refunded ${amount}`;
  },
};

/** @type {any} */
export let billing;

export function useBilling(/** @type {unknown} */ server) {
  billing = server;
}
