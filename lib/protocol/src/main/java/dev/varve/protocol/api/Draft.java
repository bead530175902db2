package dev.varve.protocol.api;

import java.util.List;

/** A model file for a source entity, and what the user should know about it. */
public record Draft(String entity, String yaml, List<String> notes) {}
