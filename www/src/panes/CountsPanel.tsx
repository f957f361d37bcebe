/** The instruction count across the steps, as a bar for each that changed the shader. */

import type { JSX } from "preact";
import { showStep } from "../state/passes";
import { compiled, errorCount, isStale, shaderIndex } from "../state/results";
import { counted, Empty, signed } from "../widgets/text";

export function CountsPanel(): JSX.Element | null {
  const { counts, shader, step: chosen } = compiled.value ?? {};
  if (!counts || !shader) return errorCount.value > 0 ? <Empty>There is nothing to count yet.</Empty> : null;
  const bars = shader.steps.flatMap(({ name, level, changed, sizeBefore }, step) => {
    const count = counts[step];
    return count !== undefined && (changed || sizeBefore === undefined) ? [{ name, level, step, count }] : [];
  });
  const [first, last] = [bars[0], bars.at(-1)];
  if (!first || !last)
    return <Empty>This shader cannot be lowered, so it has no instructions to count.</Empty>;
  const most = Math.max(...bars.map(({ count }) => count));
  return (
    <div class={isStale.value ? "fill stale" : "fill"}>
      <p class="caption">
        From {first.count.toLocaleString("en")} to {counted(last.count, "instruction")} in functions. A tree
        (grey) is lowered to count them, and passes that changed nothing are left out.
      </p>
      <div class="scroller counts">
        {bars.map(({ name, level, step, count }, index) => {
          const growth = count - (bars[index - 1]?.count ?? count);
          return (
            <button
              class={`count ${level}`}
              aria-current={step === chosen ? "step" : undefined}
              title={`${counted(count, "instruction")} after ${name}`}
              onClick={() => showStep(shaderIndex(compiled.value), step)}
            >
              <span class="bar-room">
                <span class="bar" style={{ height: `${(100 * count) / most}%` }}>
                  <span>
                    {count}{" "}
                    {growth !== 0 && (
                      <span class={growth < 0 ? "growth shrank" : "growth"}>{signed(growth)}</span>
                    )}
                  </span>
                </span>
              </span>
              <span class="count-name">{name}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
