// What the page tells and asks the user.
import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import type { Answer } from "../protocol";
import { messageOf } from "../wording";

export interface Notice {
  text: string;
  tone: "good" | "bad";
}
export interface Question {
  text: string;
  answers: Answer[];
  settle: (id: string | undefined) => void;
}

export const notice = signal<Notice | undefined>(undefined);
export const question = signal<Question | undefined>(undefined);
export const dialog = signal<ComponentChild>(undefined);

let noticeTimer: number | undefined;

export function tell(text: string, tone: Notice["tone"] = "good"): void {
  notice.value = { text, tone };
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.value = undefined), tone === "good" ? 2500 : 9000);
}

/** Lets `work` go on by itself, and shows why if it fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => tell(messageOf(error), "bad"));
}

/** The id of the chosen answer, or nothing if the user backs out. */
export function ask(text: string, answers: Answer[]): Promise<string | undefined> {
  question.peek()?.settle(undefined);
  return new Promise((resolve) => {
    const settle = (id: string | undefined): void => {
      question.value = undefined;
      resolve(id);
    };
    question.value = { text, answers, settle };
  });
}

export function closeDialog(): void {
  dialog.value = undefined;
}
