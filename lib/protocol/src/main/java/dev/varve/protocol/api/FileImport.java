package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * A declared import that reads files, as {@code varve build} needs to know it.
 *
 * @param file the name of the file that it reads
 * @param joined by alias, the names of the files that it joins
 */
public record FileImport(
        String entity, @JsonProperty("import") String name, String file, Map<String, String> joined) {}
