// The slider of the Link page, which hides the mentions below a confidence.

const slider = document.querySelector("#threshold");

slider?.addEventListener("input", () => {
  for (const mention of document.querySelectorAll("[data-confidence]")) {
    mention.classList.toggle("doubtful", Number(mention.dataset.confidence) < slider.valueAsNumber);
  }
  document.querySelector(".threshold b").textContent = slider.valueAsNumber.toFixed(2);
  document.querySelector(".links output").value = document.querySelectorAll(".links li:not(.doubtful)").length;
});
