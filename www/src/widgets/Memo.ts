/** Skips the drawing of a row that looks as it did, as most do after a keystroke. */

import { Component, type ComponentChildren } from "preact";

interface MemoProps {
  /** All that the drawing depends on. */
  inputs: readonly unknown[];
  children: () => ComponentChildren;
}

export class Memo extends Component<MemoProps> {
  override shouldComponentUpdate({ inputs }: MemoProps): boolean {
    return (
      inputs.length !== this.props.inputs.length ||
      inputs.some((input, index) => input !== this.props.inputs[index])
    );
  }

  render(): ComponentChildren {
    return this.props.children();
  }
}
