// Numbers as a person would write them.

export const grouped = number => number.toLocaleString("en-US");
export const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;
export const rounded = value => String(Number(value.toPrecision(3)));
export const brief = value =>
  value.toLocaleString("en-US", {
    notation: Math.abs(value) < 10000 ? "standard" : "compact",
    maximumSignificantDigits: 3,
  });

// Only all is 100%, and only none is 0%.
export function percent(share) {
  if (share > 0 && share < 0.005) return "under 1%";
  return share < 1 && share >= 0.995 ? "over 99%" : `${Math.round(100 * share)}%`;
}

export function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
