"""Export of trained stacks to ONNX. The entry point is `parity.export_stack`."""
