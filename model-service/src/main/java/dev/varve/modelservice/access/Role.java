package dev.varve.modelservice.access;

/** What someone may do. Each role includes those before it. */
public enum Role {
    /** Reads the model, the queue and the data. */
    VIEWER,
    /** Loads files, corrects history and steers streams. */
    OPERATOR,
    /** Changes the model, reaches sources with the secrets, and erases. */
    ADMIN
}
