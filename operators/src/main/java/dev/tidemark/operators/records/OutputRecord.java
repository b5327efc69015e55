package dev.tidemark.operators.records;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** An output record: its topic, key and JSON. */
public record OutputRecord(OutputTopic output, String key, byte[] json) {
  public void write(DataOutput out) throws IOException {
    out.writeUTF(output.name());
    out.writeUTF(key);
    out.writeInt(json.length);
    out.write(json);
  }

  public static OutputRecord read(DataInput in) throws IOException {
    OutputTopic output = OutputTopic.valueOf(in.readUTF());
    String key = in.readUTF();
    byte[] json = new byte[in.readInt()];
    in.readFully(json);
    return new OutputRecord(output, key, json);
  }
}
