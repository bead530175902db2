package dev.varve.modelservice.access;

/** What came of checking who sent a request. */
public sealed interface Proof {
    record Of(Person person) implements Proof {}

    record Lacking(String why) implements Proof {}

    /** The issuer can't be asked. */
    record Unverifiable(String why) implements Proof {}

    /** The browser is in the middle of signing in, and must go on to that address. */
    record Elsewhere(String location) implements Proof {}
}
