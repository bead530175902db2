package dev.varve.modelservice.access;

/** What came of checking who sent a request. */
public sealed interface Authentication {
    record Of(Person person) implements Authentication {}

    record Lacking(String why) implements Authentication {}

    /** The issuer can't be asked. */
    record Unverifiable(String why) implements Authentication {}

    /** The browser is in the middle of signing in, and must go on to that address. */
    record Elsewhere(String location) implements Authentication {}
}
