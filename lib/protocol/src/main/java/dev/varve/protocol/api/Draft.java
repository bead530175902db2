package dev.varve.protocol.api;

import java.util.List;

/** What {@code varve init} returns: a first model file for a file or a table, and notes on the choices in it. */
public record Draft(String entity, String yaml, List<String> notes) {}
