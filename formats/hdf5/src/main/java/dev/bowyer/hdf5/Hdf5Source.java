package dev.bowyer.hdf5;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.listing.AttributeReader;
import dev.bowyer.hdf5.listing.TreeReader;
import dev.bowyer.hdf5.table.TableReader;
import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import java.util.List;

/** Reads HDF5 files and the formats that are based on HDF5, such as netCDF-4. */
public final class Hdf5Source extends BowyerSource {
  @Override
  public String shortName() {
    return "hdf5";
  }

  @Override
  public List<Option<?>> options() {
    return Hdf5Options.ALL;
  }

  @Override
  public List<Counter> counters() {
    return TableReader.COUNTERS;
  }

  @Override
  public FormatReader reader(Options options) {
    return switch (Hdf5Options.getView(options)) {
      case DATA -> new TableReader(Hdf5Options.getTableOptions(options));
      case TREE -> new TreeReader();
      case ATTRIBUTES -> new AttributeReader();
    };
  }

  @Override
  public boolean recognises(String name, byte[] head) {
    return Hdf5File.hasSignature(head);
  }
}
