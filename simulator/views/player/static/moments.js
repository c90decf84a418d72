// The same moment in another view. Every view's step is first found in the task view, which has them all.

const eventOf = (step) => step.event;
const stepOfCall = ({ steps }, call) => (call === null ? null : steps.find((step) => step.call === call));

// The last step of a task that the cluster has shown by one of its steps.
function taskStepAt(board, task, clusterStep) {
  const first = latest(board.steps, task - 1, (step) => step.task) + 1;
  return Math.max(first, latest(board.steps, board.tasks[task].reached[clusterStep], eventOf));
}

// `near` is the task that was last looked at. It is kept if it has a part in the moment.
function toTaskStep(board, view, steps, step, near) {
  if (view === "task" || step === 0) return step;
  if (step === steps.length - 1) return board.steps.length - 1;
  if (view === "key") return latest(board.steps, steps[step].event, eventOf);
  const busy = numbersWhere(board.tasks, ({ reached }) => reached[step] > reached[step - 1]);
  return taskStepAt(board, busy.includes(near) ? near : busy[0], step);
}

function fromTaskStep(board, view, steps, step) {
  const { event, task } = board.steps[step];
  if (view === "task" || step === 0) return step;
  if (step === board.steps.length - 1) return steps.length - 1;
  if (view === "key") return clamp(latest(steps, event, eventOf), 0, Math.max(0, steps.length - 2));
  return Math.min(latest(board.tasks[task].reached, event - 1) + 1, steps.length - 1);
}
