// Small things as people read them.
import type { Member, Place } from "./protocol";

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stem = (path: string): string =>
  fileName(path)
    .replace(/\.gz$/, "")
    .replace(/\.[^.]*$/, "");
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const occurrences = (member: Member): string => `${member.min}..${member.max ?? "*"}`;

export function placeName(place: Place): string {
  return [fileName(place.file), place.cell || place.line].filter(Boolean).join(":");
}
