package dev.varve.protocol.api;

/** The body of every answer that is an error. */
public record Problem(String detail) {}
