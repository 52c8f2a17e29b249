// Puts one wrong value somewhere into a call's arguments.

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

function detached(Type) {
  const array = new Type(18);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

/** Every place in a value, as a path of keys. */
const pathsIn = (value, path = []) => [
  path,
  ...(typeof value === "object" && value !== null
    ? Object.keys(value)
        .slice(0, 6)
        .flatMap((key) => pathsIn(value[key], [...path, key]))
    : []),
];

function replaced(value, [key, ...rest], wrong) {
  if (key === undefined) return wrong;
  return Object.assign(isList(value) ? Array.from(value) : { ...value }, { [key]: replaced(value[key], rest, wrong) });
}

/** Valid for some arguments and not for others, but never a reason to trap. */
const EXTREMES = [
  0,
  -0,
  -1,
  1e-320,
  1e-40,
  1e38,
  1e154,
  1e308,
  -1e308,
  2 ** 32,
  2 ** 31,
  0.5,
  Infinity,
  -Infinity,
  NaN,
  null,
  undefined,
  [],
  {},
];

/** Where `surely` is false, the value may be one that the call is right to accept. */
export function spoil(name, args, random, staleIds, surely) {
  const oneOf = (values) => values[Math.floor(random() * values.length)];
  const path = oneOf(pathsIn(args).slice(1));
  const original = path.reduce((value, key) => value[key], args);
  if (!surely && random() < 0.5) return { spoilt: replaced(args, path, oneOf(EXTREMES)), mustFail: false };

  const wrongs = [Symbol("wrong"), 7n, () => {}];
  const isId =
    (path.length === 1 &&
      typeof original === "number" &&
      !["pick", "pickAll", "expand"].includes(name) &&
      !(name === "edge" && path[0] === "1")) ||
    path.at(-1) === "object" ||
    path.at(-2) === "objects";
  if (isId) wrongs.push(oneOf(staleIds), oneOf(staleIds), -1, 0.5, 2 ** 32);
  if (typeof original === "number") wrongs.push("1", true, [1], ...(/positions|normals|uvs/.test(path) ? [] : [NaN]));
  else wrongs.push(7);
  if (isList(original))
    wrongs.push("123", detached(Float32Array), detached(Float64Array), detached(Uint32Array), { length: -1 });
  return { spoilt: replaced(args, path, oneOf(wrongs)), mustFail: true };
}
