// The line under each example's picture. It also tells what stops the example, such as a lack of WebGL2 or WebAssembly.

export const output = document.querySelector("output") as HTMLOutputElement;

addEventListener("error", ({ error }) => {
  if (error instanceof Error) output.value = `This example cannot run: ${error.message}`;
});
