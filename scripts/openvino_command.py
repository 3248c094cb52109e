"""OpenVINO GenAI as a program: it answers the prompt on standard input, which has its chat template already.

Usage: python openvino_command.py MODEL.gguf ANSWER_TOKENS

It needs only `pip install openvino-genai`. Its TTFT is a stopwatch's, so that the runtime's own is a second
opinion on it.
"""

import sys
import time

import openvino_genai

model, answer_tokens = sys.argv[1], int(sys.argv[2])
pipeline = openvino_genai.LLMPipeline(model, "CPU", INFERENCE_NUM_THREADS=1)
greedy = {"do_sample": False, "apply_chat_template": False}
pipeline.generate(["Warm up."], max_new_tokens=1, **greedy)


class Stopwatch(openvino_genai.StreamerBase):
    first_token_at = None

    def write(self, token):
        self.first_token_at = self.first_token_at or time.perf_counter()
        return openvino_genai.StreamingStatus.RUNNING

    def end(self):
        pass


prompt, stopwatch = sys.stdin.buffer.read().decode(), Stopwatch()
began = time.perf_counter()
result = pipeline.generate([prompt], streamer=stopwatch, max_new_tokens=answer_tokens, **greedy)
own = result.perf_metrics
print(result.texts[0])
print(
    f"read {own.get_num_input_tokens()} tokens in {stopwatch.first_token_at - began:.4f} s",
    f"wrote {own.get_num_generated_tokens()} tokens at {own.get_throughput().mean:.2f} a second",
    f"the runtime's own TTFT: {own.get_ttft().mean:.1f} ms",
    sep="\n",
    file=sys.stderr,
)
