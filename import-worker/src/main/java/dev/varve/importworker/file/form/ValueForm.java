package dev.varve.importworker.file.form;

import org.jspecify.annotations.Nullable;

/** One way to spell a column's numbers or dates. */
public interface ValueForm {

    /** The cell, which has no white space around it, in a machine's spelling; null if it is not in this form. */
    @Nullable
    String read(String cell);

    /** What the form is stored as in an import's memory, so it must stay the same in every release. */
    String name();

    /** A value in this form, for messages. */
    String example();

    /** The source's setting that picks this form. */
    String setting();
}
