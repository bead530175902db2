package dev.varve.model;

/** How changes to a value are kept. */
public enum Scd {
    /** The earliest value stands in every version. */
    SCD0,
    /** The latest value stands in every version. */
    SCD1,
    /** A changed value starts a version. */
    SCD2
}
