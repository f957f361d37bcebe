/** The list of lessons, in a menu. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf, warn } from "../state/notices";
import { Icon } from "../widgets/Icon";
import { MenuItem, Popover } from "../widgets/Popover";
import { type Listed, listLessons, openLesson } from "./state";

export function LessonsMenu(): JSX.Element {
  return (
    <Popover label="Lessons" button={["Lessons", <Icon name="down" />]}>
      {(close) => <List close={close} />}
    </Popover>
  );
}

function List({ close }: { close: () => void }): JSX.Element {
  const lessons = useSignal<Listed[]>([]);
  useEffect(() => {
    listLessons().then(
      (listed) => (lessons.value = listed),
      (error: unknown) => warn("lesson", `There are no lessons: ${messageOf(error)}.`),
    );
  }, []);
  return (
    <div onClick={close}>
      <h2>How a shader is compiled</h2>
      {lessons.value.map(({ name, title }, index) => (
        <MenuItem title={`${index + 1}. ${title}`} onClick={() => openLesson(name)} />
      ))}
    </div>
  );
}
