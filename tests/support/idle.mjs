/** Until the page asks for no more frames. A large upload waits for the GPU, and so takes any number of them. */
export async function idle() {
  const request = window.requestAnimationFrame;
  let isAsking = true;
  window.requestAnimationFrame = (callback) => {
    isAsking = true;
    return request(callback);
  };
  while (isAsking) {
    isAsking = false;
    await new Promise(request);
    await new Promise(request);
  }
  window.requestAnimationFrame = request;
}
