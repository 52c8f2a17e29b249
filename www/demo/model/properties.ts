// The columns of a survey's points, which programs name in several ways.

import type { ObjectInfo } from "raypick";

const PROPERTIES = { intensity: /^(scalar_)?intensity$/i, class: /^(scalar_)?class(ification)?$/i };

export const propertyName = ({ properties }: ObjectInfo, kind: keyof typeof PROPERTIES): string | undefined =>
  properties.find((name) => PROPERTIES[kind].test(name));
