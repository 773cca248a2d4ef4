import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
// It cannot use TypeScript 7, so in package.json `typescript` is version 6, and `tsc` comes from `@typescript/native`.
import typescript from "typescript-eslint";

export default defineConfig(javascript.configs.recommended, {
  files: ["**/*.ts", "**/*.tsx"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "no-restricted-syntax": [
      "error",
      {
        selector: "[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
        message: "Names and data are shown as text, never as markup.",
      },
    ],
  },
});
