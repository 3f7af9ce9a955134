package io.serac.plan;

import io.serac.manifest.DataFileEntry;
import java.util.Optional;

/**
 * Rows of one file that a snapshot inserted or deleted.
 *
 * @param holder the file as the snapshot has it that holds the rows: the new one for an insert, its parent for a delete
 * @param other the file as the other snapshot has it, if at all; rows that are live there too did not change
 */
public record FileChange(boolean inserted, DataFileEntry holder, Optional<DataFileEntry> other) {}
