package dev.varve.modelservice.access;

/** The outcome of checking who sent a request. */
public sealed interface Authentication {
    record Verified(Person person) implements Authentication {}

    /** The request has no credentials, or wrong ones. */
    record Rejected(String why) implements Authentication {}

    /** The OIDC issuer can't be reached, so the credentials may or may not be right. */
    record Unverifiable(String why) implements Authentication {}

    /** The browser is in the middle of signing in, and must go on to that address. */
    record Redirect(String location) implements Authentication {}
}
