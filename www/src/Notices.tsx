/** The messages in the corner of the page. */

import type { JSX } from "preact";
import { dismiss, notices } from "./state/notices";
import { Icon, IconButton } from "./widgets/Icon";
import { Prose } from "./widgets/text";

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.value.map(({ topic, text, isWarning, action }) => (
        <div key={topic} class="notice">
          {isWarning && <Icon name="warning" />}
          <p>
            <Prose text={text} />
          </p>
          {action && (
            <button
              class="button outlined"
              onClick={() => {
                dismiss(topic);
                action.run();
              }}
            >
              {action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(topic)} />
        </div>
      ))}
    </div>
  );
}
