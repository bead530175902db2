package dev.varve.modelservice.access;

import org.jspecify.annotations.Nullable;

/** Someone whose identity has been checked. {@code role} is the highest that they have, and null if they have none. */
public record Person(String name, @Nullable Role role) {
    /** Whoever holds the token. */
    public static final Person TOKEN = new Person("token", Role.ADMIN);

    public boolean has(Role needed) {
        return role != null && role.compareTo(needed) >= 0;
    }
}
