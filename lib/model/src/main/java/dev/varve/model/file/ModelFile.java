package dev.varve.model.file;

/** A YAML or JSON file that declares a part of the model. Messages call it by its name. */
public record ModelFile(String name, String text) {}
