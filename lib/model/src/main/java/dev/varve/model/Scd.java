package dev.varve.model;

/** The slowly changing dimension (SCD) type of a property or a relationship: how changes to its value are kept. */
public enum Scd {
    /** All versions of a key have the earliest value. */
    SCD0,
    /** All versions of a key have the latest value. */
    SCD1,
    /** A changed value starts a version. */
    SCD2
}
