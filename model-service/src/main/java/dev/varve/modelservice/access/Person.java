package dev.varve.modelservice.access;

import org.jspecify.annotations.Nullable;

/** Someone who has proved who they are, with the highest role that they were given. */
public record Person(String name, @Nullable Role role) {
    /** Whoever holds the token. */
    public static final Person TOKEN = new Person("token", Role.ADMIN);

    public boolean has(Role needed) {
        return role != null && role.compareTo(needed) >= 0;
    }
}
