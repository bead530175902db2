package dev.varve.model.plan;

/** What is known of the business keys that an import has brought. */
public enum StagedKeys {
    /** It has brought no history. */
    NONE,

    /** Its source has written each integer key and {@code via} in plain digits, which are the same as text. */
    PLAIN,

    /** Its source has written one otherwise, such as 007, or nothing has recorded how. */
    RESPELLED
}
