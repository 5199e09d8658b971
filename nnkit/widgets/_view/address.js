// An address is one picture: ?playground.try=3&playground.seed=1&playground.epoch=30

/**
 * @import {Experiment, Facts, Wish} from "./saved.js"
 */

/** A saved page has one panel, which has no name. @param {Facts} facts */
const prefix = ({ name }) => name && `${name}.`;

/** @param {Experiment} experiment @param {string} name */
const valuesOf = ({ controls }, name) => controls.find((control) => control.name === name)?.values ?? [];

/** The page's address for this picture, and for no other panel. @param {Facts} facts @param {Wish} wish */
export function addressOf(facts, { tried, places, time }) {
  const experiment = facts.experiments[tried], { live, clock } = experiment;
  const pairs = [["try", tried], ...live.map((name, k) => [name, valuesOf(experiment, name)[places[k]]])];
  if (clock) pairs.push([clock, time ?? ""]);
  const query = new URLSearchParams(pairs.map(([name, value]) => [prefix(facts) + name, String(value)]));
  return new URL(`?${query}`, location.href).href;
}

/**
 * What the address asks of this panel: nothing (undefined), or what is not recorded (null).
 * @param {Facts} facts @returns {Wish | null | undefined}
 */
export function linked(facts) {
  const query = new URLSearchParams(location.search);
  const given = (/** @type {string} */ name) => query.get(prefix(facts) + name);
  const { clock, controls } = facts.experiments[0];
  if (["try", clock ?? "try", ...controls.map(({ name }) => name)].every((name) => given(name) === null)) return undefined;
  const tried = Number(given("try")), experiment = facts.experiments[tried];
  const time = clock && given(clock) ? Number(given(clock)) : experiment?.time;
  const recorded = (/** @type {{name: string, values: string[]}} */ { name, values }) => values.includes(given(name) ?? values[0]);
  if (!experiment?.controls.every(recorded) || Number.isNaN(time)) return null;
  const places = experiment.live.map((name, k) => {
    const value = given(name);
    return value === null ? experiment.places[k] : valuesOf(experiment, name).indexOf(value);
  });
  return { tried, places, time };
}
