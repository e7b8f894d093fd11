// What Python wrote into the page, and how its polynomials are unpacked. See packing.py.

/** @type {Exported} */
export const DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * The same function, which works each answer out once.
 * @type {<Key, Value>(work: (key: Key) => Value) => (key: Key) => Value}
 */
export function remembered(work) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key);
  };
}

const { leading: LEADING_DIGITS, last: LAST_DIGITS } = DATA.packing;

/** By its character's code: a last digit's value, or minus one more than a leading digit's. */
const DIGITS = new Int8Array(128);
[...LEADING_DIGITS].forEach((digit, value) => (DIGITS[digit.charCodeAt(0)] = -1 - value));
[...LAST_DIGITS].forEach((digit, value) => (DIGITS[digit.charCodeAt(0)] = value));

export const numbersIn = remembered((/** @type {number} */ textNumber) => {
  const text = DATA.texts[textNumber];
  const numbers = new Int32Array(text.length);
  let [count, rest] = [0, 0];
  for (let place = 0; place < text.length; place += 1) {
    const digit = DIGITS[text.charCodeAt(place)];
    if (digit < 0) {
      rest = rest * LEADING_DIGITS.length - digit;
    } else {
      numbers[count++] = rest * LAST_DIGITS.length + digit;
      rest = 0;
    }
  }
  return numbers.subarray(0, count);
});
