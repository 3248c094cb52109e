BEGIN TRANSACTION;
CREATE TABLE benches (
            bench_id TEXT PRIMARY KEY,
            suite TEXT NOT NULL,
            started_at TEXT NOT NULL,
            record TEXT NOT NULL
        );
INSERT INTO "benches" VALUES('night-1','nightly','2027-01-01T07:56:39+00:00','{"bench_id":"night-1","suite":"nightly","started_at":"2027-01-01T07:56:39+00:00","status":"completed","jobs":[{"board":"lab","model":"tiny","settings":"","required":512,"status":"pass","reason":null,"run_id":"night-1/lab/tiny","figures":{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T07:56:40+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.005578,"kv_bytes":262144,"peak_memory_bytes":51372032,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":7324.185541408237,"disturbance":null,"more":{"free_bytes":24656699720.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[],"measured":[]}},"baseline":null,"baseline_changes":[],"replayed":false,"previous_bench":null,"changes":[],"causes":[]}]}');
CREATE TABLE places (
            run_id TEXT PRIMARY KEY REFERENCES runs,
            place INTEGER NOT NULL,
            imported INTEGER NOT NULL
        );
INSERT INTO "places" VALUES('run',3,0);
INSERT INTO "places" VALUES('conversation',6,0);
INSERT INTO "places" VALUES('images',9,0);
INSERT INTO "places" VALUES('baseline',12,0);
INSERT INTO "places" VALUES('failed',15,0);
INSERT INTO "places" VALUES('gate',18,0);
INSERT INTO "places" VALUES('night-1/lab/tiny',21,0);
CREATE TABLE points (run_id TEXT PRIMARY KEY REFERENCES runs, point TEXT NOT NULL);
INSERT INTO "points" VALUES('run','{"run_id":"run","started_at":"2027-01-01T07:56:32+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"3750284e1436"},"max_context":1024,"at_least":false,"fails_at":2048,"limited_by":["kv"],"lengths":{"1024":{"ttft_s":0.019959,"kv_bytes":524288,"peak_memory_bytes":52219904,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":8050.08430277047,"disturbance":null,"more":{"free_bytes":24734347592.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"1024":"95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565"},"described":{},"checks":[],"cases":[],"measured":[]}}');
INSERT INTO "points" VALUES('conversation','{"run_id":"conversation","started_at":"2027-01-01T07:56:33+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=chat","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"191b10dbd7c0","questions":"582459cb4576"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.008699,"kv_bytes":262144,"peak_memory_bytes":51662848,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":12269.900415155273,"disturbance":null,"more":{"free_bytes":24693387592.0,"turn_ttft_s":0.004117959999348386}}},"rescored":false,"checks":["chat"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{"chat":{"turn_tokens":128,"facts":0,"whole":true}},"checks":["chat"],"cases":[],"measured":["turn_ttft"]}}');
INSERT INTO "points" VALUES('images','{"run_id":"images","started_at":"2027-01-01T07:56:34+00:00","status":"completed","board":"lab","address":"local","model":"gemma3.gguf","setup":"threads=1 checks=none images=64x64","firmware":"example 1.0","versions":{"model":"5ec69dd6f160","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":768,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"768":{"ttft_s":0.029455,"kv_bytes":393216,"peak_memory_bytes":60755968,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":11624.143825840609,"disturbance":null,"more":{"free_bytes":24700604744.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"5ec69dd6f160","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"a4b315ac7f4a"},"timed_prompts":{"768":"8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208"},"described":{},"checks":[],"cases":[],"measured":[]}}');
INSERT INTO "points" VALUES('baseline','{"run_id":"baseline","started_at":"2027-01-01T07:56:35+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=cases","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"8d341848329d","questions":"c8c515830bb2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.005537,"kv_bytes":262144,"peak_memory_bytes":51437568,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":11234.280031822393,"disturbance":null,"more":{"free_bytes":24705950024.0}}},"rescored":false,"checks":["cases"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b","retrieval":"a60dc4f840ea","wording":"56ca6da2feed","judge":"3b5074dda231","grading":"9bd5ef172cfe","documents":"2f0250c8fd06"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[{"group":"cases","number":0,"id":"pump","question":"When does the pump stop?","question_hash":"67c9ada60021","grading_hash":"c8fee9ee2e0f","evidence_hash":"629cd5ee52b666d4","scores":{"512":0.0},"answer_hashes":{"512":"0179d389989b"}},{"group":"refusal","number":0,"id":"price","question":"What does it cost?","question_hash":"554e6e0823dd","grading_hash":"6a7165bcdd0f","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"35c7510345e0"}}],"measured":["cases","refusal"]}}');
INSERT INTO "points" VALUES('failed','{"run_id":"failed","started_at":"2027-01-01T07:56:36+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"33feaa4c283f"},"max_context":null,"at_least":false,"fails_at":1024,"limited_by":["perplexity","needle"],"lengths":{"1024":{"ttft_s":0.013296,"kv_bytes":524288,"peak_memory_bytes":52330496,"perplexity":1870.6383215032834,"needle":null,"exams":{},"tasks":[],"decode_tps":5959.6587861887065,"disturbance":null,"more":{"free_bytes":24734019912.0}}},"rescored":false,"checks":["perplexity","needle"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"1024":"a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c"},"described":{},"checks":["perplexity","needle","fidelity"],"cases":[],"measured":["perplexity"]}}');
INSERT INTO "points" VALUES('gate','{"run_id":"gate","started_at":"2027-01-01T07:56:38+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=cases","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"9326f79cf88f","limits":"8d341848329d","questions":"0f1a1b46a80a"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.005372,"kv_bytes":262144,"peak_memory_bytes":51408896,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":13273.516741545478,"disturbance":null,"more":{"free_bytes":24716783944.0}}},"rescored":false,"checks":["cases"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"fecef222d773","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b","retrieval":"a60dc4f840ea","wording":"56ca6da2feed","judge":"3b5074dda231","grading":"9bd5ef172cfe","documents":"2f0250c8fd06"},"timed_prompts":{"512":"3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813"},"described":{},"checks":[],"cases":[{"group":"cases","number":0,"id":"pump","question":"When does the pump stop?","question_hash":"67c9ada60021","grading_hash":"c8fee9ee2e0f","evidence_hash":"629cd5ee52b666d4","scores":{"512":0.0},"answer_hashes":{"512":"e624fbfe710e"}},{"group":"cases","number":1,"id":"fan","question":"风扇的功率是多少？","question_hash":"0cdf04b68f66","grading_hash":"eadf6448bdd0","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"8e7bb6676815"}},{"group":"refusal","number":0,"id":"price","question":"What does it cost?","question_hash":"554e6e0823dd","grading_hash":"6a7165bcdd0f","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"85f3c6e8535e"}}],"measured":["cases","refusal"]}}');
INSERT INTO "points" VALUES('night-1/lab/tiny','{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T07:56:40+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"9428a148447d","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.005578,"kv_bytes":262144,"peak_memory_bytes":51372032,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":7324.185541408237,"disturbance":null,"more":{"free_bytes":24656699720.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[],"measured":[]}}');
CREATE TABLE runs (
            run_id TEXT PRIMARY KEY,
            started_at TEXT NOT NULL,
            status TEXT NOT NULL,
            record TEXT NOT NULL,
            summary TEXT NOT NULL
        );
INSERT INTO "runs" VALUES('run','2027-01-01T07:56:32+00:00','completed','{"run_id":"run","job_key":"eebe19c0f8c04f87","started_at":"2027-01-01T07:56:32+00:00","edgectx_version":"0.1.0","settings":{"lengths":[1024,2048],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":614400,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":1024,"case":""},{"length":2048,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"84fb0e92b5ed0fa12de5dfbcd896e24cc55bd3b777d350ee32a8a7be7aa7bc29"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7781.85,"memory_total_bytes":25273532416,"memory_available_bytes":24813568000,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":0.9387374380003166,"rescored_from":null,"flags":{"max_kv":["600KiB"],"max_ttft":["1m"],"board":["/data/lab.toml"],"model":["/data/tiny.gguf"],"lengths":["1k,2k"],"no_refine":[],"checks":["none"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"run","started_at":"2027-01-01T07:56:32+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":1024,"at_least":false,"limited_by":["kv"]}');
INSERT INTO "runs" VALUES('conversation','2027-01-01T07:56:33+00:00','completed','{"run_id":"conversation","job_key":"5ff852d497df4fdc","started_at":"2027-01-01T07:56:33+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":["min_chat_recall"],"tasks":["chat"],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.0,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{"chat":{"whole":true,"facts":[],"control_length":0,"forgets":null,"shortest":256}}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee","exams":{"chat":{"turn_tokens":128,"facts":0,"whole":true}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7782.94,"memory_total_bytes":25273532416,"memory_available_bytes":24722288640,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":1.4752355829996304,"rescored_from":null,"flags":{"max_ttft":["1m"],"min_chat_recall":["0"],"board":["/data/lab.toml"],"model":["/data/tiny.gguf"],"lengths":["512"],"no_refine":[],"checks":["chat"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"conversation","started_at":"2027-01-01T07:56:33+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('images','2027-01-01T07:56:34+00:00','completed','{"run_id":"images","job_key":"0a4076e55e284e30","started_at":"2027-01-01T07:56:34+00:00","edgectx_version":"0.1.0","settings":{"lengths":[768],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":768,"case":""}],"claimed_context":8192,"vocab_size":415,"floor":768,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[{"name":"64x64","width":64,"height":64,"tokens":66,"sha256":"be7d00820f64ff45e105cf66cc00cf8563a0598182d02d9e3962f7ac72da576b","thumbnail":"data:image/jpeg;base64,/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgICAgMCAgIDAwMDBAYEBAQEBAgGBgUGCQgKCgkICQkKDA8MCgsOCwkJDRENDg8QEBEQCgwSExIQEw8QEBD/2wBDAQMDAwQDBAgEBAgQCwkLEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBD/wAARCABAAEADASIAAhEBAxEB/8QAHwAAAQUBAQEBAQEAAAAAAAAAAAECAwQFBgcICQoL/8QAtRAAAgEDAwIEAwUFBAQAAAF9AQIDAAQRBRIhMUEGE1FhByJxFDKBkaEII0KxwRVS0fAkM2JyggkKFhcYGRolJicoKSo0NTY3ODk6Q0RFRkdISUpTVFVWV1hZWmNkZWZnaGlqc3R1dnd4eXqDhIWGh4iJipKTlJWWl5iZmqKjpKWmp6ipqrKztLW2t7i5usLDxMXGx8jJytLT1NXW19jZ2uHi4+Tl5ufo6erx8vP09fb3+Pn6/8QAHwEAAwEBAQEBAQEBAQAAAAAAAAECAwQFBgcICQoL/8QAtREAAgECBAQDBAcFBAQAAQJ3AAECAxEEBSExBhJBUQdhcRMiMoEIFEKRobHBCSMzUvAVYnLRChYkNOEl8RcYGRomJygpKjU2Nzg5OkNERUZHSElKU1RVVldYWVpjZGVmZ2hpanN0dXZ3eHl6goOEhYaHiImKkpOUlZaXmJmaoqOkpaanqKmqsrO0tba3uLm6wsPExcbHyMnK0tPU1dbX2Nna4uPk5ebn6Onq8vP09fb3+Pn6/9oADAMBAAIRAxEAPwD84JNCW3BLn5SSAwA+pGfp/Kq5srJNqlJFJYMQeOfTnnGf5V3fjPR/sOmRzGMqWusZx0bax7cnoelcYS2SD98EHJ7+3HbB9T+Fe/l2XUMTR9pO979y0k0Ni0yCVwIs7sFgqgdcHjHtjj+tWB4fdWAWHkH5iT1z+vrV/wAOW32vW4LeT5RMZF+Ydwh5/HFd8nhvy9oMYAIC8sRnHpnoM/z/AArhzPDU8LVUKe1r/iTJWPL08PboVEUZUng+g+vt/wDX9Ke3h5CxiWPG35gFUgdRgHsfrX3H8IP2Tfh7468A6R4t17Vdfgvb77QZktbmEQjZO6KFDRMeVQE5J5Bx2A69v2H/AIUhlkbWfFWQ21il3B8oz/1w4/wrxJYynFuL6HJLGU4txfQ/OlvDMJOQMZxxnI+n+fz5qey8KS3c6WNnZySyyuqRwqCzSs5AVQOck57cnivrTx/+z14S8K/Gvwf8OtMv9VfSNcawW4knljNwnn3bQsUZUCr8qjBKnnOcjivQbL4U+Bfhl4k1ex8J/b5zFKbQz6k8b3A2YDoDGqqE8wMcAZPy7uQAvqZZhv7RqqnB2Vrt+W33lVMRGFNVF1Pnz4jeA9Y1rQYbXQ7OOa4FykjorpGAuxgeWYDuvT1zXmw+D3xH52+GiwY7iTdwHHGQD82fSvsMeHxuDKAF2gNkAdex496evh8I20JyuSMjjHfqfb0/Ot8NmVbC0/ZwSt53OlSsfKvgf4X+MdM8U2N9qOjtFaRCVXkE8JwTG2D8rEnJKjgd69Vi8PFlVQBuXv0IHZR/nuK9SHh8bPLSMhsAkDnJ6+vX/E09fDYOZDEyhM4fHAxnt6/y4rnxWKnjJqc0r2toDdz2j4GWv2f4UaJZrGS6/aieDzm6lPH4nHtn613pIwyLFjKliMEA8dMenX2989OG+Ddy0vh7+xBbCL+y9oWYsHExkeRsYIGMYIyD0rvhbMqtIHJEnDHbyB178due3FfJ4mSp1pKXc+GzPPsvy7FToYidpLW1m99Vsux4P8TdNeX9ozwFduVPlyaYBlcDi+kPTP8AP39s9n8Xvh5qWma1d+JdOtGk0u/d7m6KKWktn2lpHbOSEJVn3dF5B2gDPrHhzTrX+2JtSNpA9x9mMC3PlL5pi3A7C+M7dxztJxnn3rZ1/TF8QaDqegNdeU2q2c1qZQhfYJIyhbaCMgZzjIzjt1r6/h+NSNNYuhLWzVmtH/Xc+0yijhs9y2OJw0+ZO9tLap2trY+dF8PsxL+Si7cEA8YB6c+vTt/XOZPqPg601RfD174o0WHVmdIlsZLuJZy8gGxfLzkltwwMc7hjtWb+114/1X4W+D9P0zw2ZrXVfE0k0QvY4wDBbRKPOKHIKSlpYgGAOBvIKsFI+FJMqRIAozwNwBIGD07dx/PmuJs9jB5a8RD2knZdD9Ek8PAk5iDgndtz7Yzxn24oHhrc4iwiqxztIIOACOvQf/XzXgv7M/xc8T3tvc+ArzUZLmLTrUT2EpiUskK4Voy55IBkTaCDgFhnAVR9lt4bZWWPy1UlgCACO/rn/I/KuOhjYVq9TDqLUoWve1nfa2pw1qEqNSVNrb9TD+G+lfY0v2CtuJhOO7Bd+PXHWuyMSqyxPGGO0deT06fTOB3/AJVRt9IvbJZJbAiPzMFvlDFsZ55GM8n61P5WsZ2m7YkA5yFIx74GfQ1yYrASxFVzi1qfKZ/wXlmfTp4lzlTq7SaSaaT00bVnbS+po6ZfaZo9xA+q39taNcyi1g+0yohmmYjbEhJ+Zzg4A5PYZq1408feGfAWkPqfifUY4IkRmitgym4uWBAKRIfvEZXPRQGBYqMmuY1rw+fEWnS6Rr6JeWsxKmKRQEbnj7vcHBBHIIBGCM15C37L1odQE0Hia7SyV1Jt3tA0xAALASggZO04OzA9DjJ7KeOzDK8N7DC01Ju9ne1n5prVfM+yymGAyTCQwOBi1GC3e7b1bdurZ2v7YP7Os/xU+HK3+hvAmueFjLqFp5zuq3MBjzPb9dqM/lxsrMp+aNVyiuzD8zpdG1qDUk0S4027hvA8apavC6zs7BSibCN3IKkDHIwa/e3V/BcOsaXfaJdloob60ktpTEwDhXXaSCQQG54PsM14x4i+Euj/AAre0/sO91Gb+1N3mG8mjfAiK42hEGT+8OTz2+p4s1x2JwC9rCClBLV3s072XR3RzVM7qZTh5T5eaK87bu3Z9z8v/COh694ENzNcs9jqV9bRoyKXjnt4WO8o3QKW/dMQMkbQCwy619KfsjkNH4tjyGx9gG7ozHNwP8a+kirBDkNtxjJyuc4HsPXjPfNNmaf92uA5GQw57/z/AEr4urmjxbfNH3pbv0/Q+wyTxTwuY4OPD1HAqEqiV6nNdtr3m2uXW9rWvoRO4nIbnhjjjBHXnGfqfw/LY8L2L6lfywKC8iwl1AydpDDBGfr+v4VjSFpImLu/qODk8nGenHWmz3d3bJKtlJJCbhPImAH30ODtPcDgZx1GexNclbNVk1OWOmnJQV7Lr5eXqdGYxX1WXode114bjuTAdXiEkhUbxnZu68sMr098D2rTh0GKZEuY2EkcnKsoyGyCeO3TFeFeJNXvrK+ht4Ls26GMOV2DJ+ZunHoB+VO0z4nePNGtfsGn62YIYyxETQwvtzg4BKHjvjpkk9c16/C/Ema5pTWLx0IKlJXjyt3Wuiaej9Ufj+N4oweCrSoTjLmi7OyVvzP/2Q=="}],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"gemma3.gguf","architecture":"gemma3","files":[{"name":"gemma3.gguf","bytes":350016,"sha256":"3da7282e18edfba773a31c99dad0bca58c37e9a40694bc4f30e806a1ead088a5"},{"name":"mmproj-gemma3.gguf","bytes":93056,"sha256":"a6f9fa84453e9c224215d3585f371ece17cac0311dd2a55f6bd52a6f2e23074c"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"a20d9c46d8a8db7a6fe51e8032745eb6cf797a33ecb7f5780a8ed880437d6087","frames":["64x64 be7d00820f64"]},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7784.52,"memory_total_bytes":25273532416,"memory_available_bytes":24741179392,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/gemma3.gguf","staged":{"model":"/data/gemma3.gguf","mmproj":"/data/mmproj-gemma3.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":0.8438681580000775,"rescored_from":null,"flags":{"max_ttft":["1m"],"board":["/data/lab.toml"],"model":["/data/gemma3.gguf"],"image":["64x64"],"lengths":["768"],"no_refine":[],"checks":["none"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"gemma3","gemma3.context_length":8192,"gemma3.block_count":2,"gemma3.embedding_length":64,"gemma3.feed_forward_length":64,"gemma3.attention.head_count":2,"gemma3.attention.head_count_kv":2,"gemma3.attention.key_length":32,"gemma3.attention.value_length":32,"gemma3.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"gemma3.attention.sliding_window":128,"gemma3.attention.sliding_window_pattern":2,"gemma3.vocab_size":415},"weights_bytes":338432,"quantized_bytes":{"Q8_0":91964,"Q4_0":63292},"projector_type":"gemma3"}}','{"run_id":"images","started_at":"2027-01-01T07:56:34+00:00","status":"completed","model":"gemma3.gguf","board":"lab","max_context":768,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('baseline','2027-01-01T07:56:35+00:00','completed','{"run_id":"baseline","job_key":"e65477a7879440a9","started_at":"2027-01-01T07:56:35+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":["min_case_pass"],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.0,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[{"name":"cases","parts":[{"name":"cases","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true},{"name":"refusal","parts":[{"name":"refusal","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true}],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee","exams":{"cases":{"cases":1,"cases_sha256":"f57e5cc4c168e78abb3b929e173de345c984ae6a863523e7c457b9dced6cf89d","extracted_points":{},"each":[{"id":"pump","question":"When does the pump stop?","grading_sha256":"c8fee9ee2e0f","evidence_sha256":"629cd5ee52b666d4"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0},"refusal":{"cases":1,"cases_sha256":"546796dda64ae3dec15ceb704488856bdffb01753ff72b6705ea4b2c5ab89061","extracted_points":{},"each":[{"id":"price","question":"What does it cost?","grading_sha256":"6a7165bcdd0f","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7785.65,"memory_total_bytes":25273532416,"memory_available_bytes":24713297920,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":1.0814080030004334,"rescored_from":null,"flags":{"max_ttft":["1m"],"docs":["/data/manual.md"],"cases":["/data/cases-2.jsonl"],"judge":["rules"],"case_answer_tokens":["16"],"min_case_pass":["0"],"board":["/data/lab.toml"],"model":["/data/tiny.gguf"],"lengths":["512"],"no_refine":[],"checks":["none"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"baseline","started_at":"2027-01-01T07:56:35+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('failed','2027-01-01T07:56:36+00:00','completed','{"run_id":"failed","job_key":"b002b2789df74896","started_at":"2027-01-01T07:56:36+00:00","edgectx_version":"0.1.0","settings":{"lengths":[1024],"refine":true,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":["perplexity","needle","fidelity"],"checks_named":false,"implied_checks":[],"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":1024,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{"fidelity":"the board is this host; run `edgectx reference` on another machine, and give its file as --reference"},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"c6f9ac4379e702e4e71c1399c8906518670742f310d7a83ac6f9e7551f221610"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7786.8,"memory_total_bytes":25273532416,"memory_available_bytes":24706301952,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":1.1266770610000094,"rescored_from":null,"flags":{"max_ttft":["1m"],"board":["/data/lab.toml"],"model":["/data/tiny.gguf"],"lengths":["1k"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"failed","started_at":"2027-01-01T07:56:36+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":null,"at_least":false,"limited_by":["perplexity","needle"]}');
INSERT INTO "runs" VALUES('gate','2027-01-01T07:56:38+00:00','completed','{"run_id":"gate","job_key":"2f4c261cd7014847","started_at":"2027-01-01T07:56:38+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":"Be brief.","image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":["min_case_pass"],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":512,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.0,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":1.0,"ttft_tolerance":1000.0,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":{"run_id":"baseline","firmware":"example 1.0","max_context":512,"figures":{"512":{"ttft_s":0.005537,"kv_bytes":262144,"peak_memory_bytes":51437568,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":11234.280031822393,"disturbance":null,"more":{"free_bytes":24705950024.0}}},"power_source":null,"power_mode":null,"uncompared":{"512":[]},"cases":{"cases":{"512":[{"number":0,"question":"When does the pump stop?","score":0.0,"regraded":null}]},"refusal":{"512":[{"number":0,"question":"What does it cost?","score":0.0,"regraded":null}]}},"changes":["The system prompt has changed.","1 case was added: \"风扇的功率是多少？\"."]},"exams":[{"name":"cases","parts":[{"name":"cases","count":2,"most":2,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true},{"name":"refusal","parts":[{"name":"refusal","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true}],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{"early_stop":{"cases":{"may_pass":false,"languages":["en","zh"]},"refusal":{"may_pass":false,"languages":["en"]}}}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"475ee982dc36d982ceece2802d425f6a1b603c20994f5b12ff5f10149ffa32e3","exams":{"cases":{"cases":2,"cases_sha256":"f50b309a81adb5cbbe470a645868fb7fe16375982715893a78c1b2091921807d","extracted_points":{},"each":[{"id":"pump","question":"When does the pump stop?","grading_sha256":"c8fee9ee2e0f","evidence_sha256":"629cd5ee52b666d4"},{"id":"fan","question":"风扇的功率是多少？","grading_sha256":"eadf6448bdd0","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0},"refusal":{"cases":1,"cases_sha256":"546796dda64ae3dec15ceb704488856bdffb01753ff72b6705ea4b2c5ab89061","extracted_points":{},"each":[{"id":"price","question":"What does it cost?","grading_sha256":"6a7165bcdd0f","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7788.17,"memory_total_bytes":25273532416,"memory_available_bytes":24736436224,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":1.1709886979997464,"rescored_from":null,"flags":{"max_ttft":["1m"],"docs":["/data/manual.md"],"cases":["/data/cases-3.jsonl"],"judge":["rules"],"case_answer_tokens":["16"],"min_case_pass":["0"],"board":["/data/lab.toml"],"model":["/data/tiny.gguf"],"system":["Be brief."],"checks":["none"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"gate","started_at":"2027-01-01T07:56:38+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('night-1/lab/tiny','2027-01-01T07:56:40+00:00','completed','{"run_id":"night-1/lab/tiny","job_key":"976c7ea0ab86499f","started_at":"2027-01-01T07:56:40+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"implied_checks":[],"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":512,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"rope_scaling":null,"rope_scale":null,"yarn_orig_ctx":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":7789.97,"memory_total_bytes":25273532416,"memory_available_bytes":24691965952,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"fab906cacf897c805d4b137b28bea72982121f71e3d88ed5e79982598bfef10b"},"notes":[],"status":"completed","error":null,"wall_s":0.860604699999385,"rescored_from":null,"flags":{"max_ttft":["1m"],"board":["/data/lab.toml"],"board_name":["lab"],"queue":["24h"],"model":["/data/tiny.gguf"],"checks":["none"],"corpus":["/data/corpus.txt"]},"placeholders":[],"header":{"metadata":{"general.architecture":"llama","llama.context_length":8192,"llama.block_count":2,"llama.embedding_length":64,"llama.feed_forward_length":64,"llama.attention.head_count":2,"llama.attention.head_count_kv":2,"llama.attention.key_length":32,"llama.attention.value_length":32,"llama.attention.layer_norm_rms_epsilon":9.999999747378752e-6,"llama.vocab_size":413},"weights_bytes":336384,"quantized_bytes":{"Q8_0":90292,"Q4_0":61620}}}','{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T07:56:40+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
CREATE TABLE samples (
            run_id TEXT NOT NULL REFERENCES runs,
            position INTEGER NOT NULL,
            length INTEGER NOT NULL,
            kind TEXT NOT NULL,
            case_name TEXT NOT NULL,
            attempt INTEGER NOT NULL,
            allocated INTEGER NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (run_id, position),
            UNIQUE (run_id, length, kind, case_name, attempt)
        );
INSERT INTO "samples" VALUES('run',0,1024,'load','',1,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.011541095999746176, "evaluated": 5, "memory": {"peak_bytes": 49770496, "resident_bytes": 49770496, "anonymous_bytes": 25915392, "file_backed_bytes": 23855104, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44904448}, "conditions": {"available_before_bytes": 24790044672, "start_temperature_c": null, "lowest_available_bytes": 24764428288, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.18, "major_faults": 9, "faulting_s": 0.179, "governor": null, "power_mode": null, "supervisor_bytes": 13930496, "cpu": null}, "trace": [[0.0, 1, 23641, null], [0.18, 47, 23617, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 2837440}}');
INSERT INTO "samples" VALUES('run',1,2048,'load','',1,2048,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 2048, "slots": 1, "batch": 2048, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 1048576, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 1048576}, "compute": {"CPU": 3030385}}, "warnings": [], "load_s": 0.0035609840006145532, "evaluated": 5, "memory": {"peak_bytes": 50933760, "resident_bytes": 50933760, "anonymous_bytes": 27078656, "file_backed_bytes": 23855104, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44904448}, "conditions": {"available_before_bytes": 24790044672, "start_temperature_c": null, "lowest_available_bytes": 24764534784, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.005, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13942784, "cpu": null}, "trace": [[0.0, 47, 23617, null], [0.0, 48, 23617, null]], "forecast": {"kv_bytes": 1048576, "memory_bytes": 4410304}}');
INSERT INTO "samples" VALUES('run',2,1024,'load','',2,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.010515210999983537, "evaluated": 5, "memory": {"peak_bytes": 49922048, "resident_bytes": 49922048, "anonymous_bytes": 25919488, "file_backed_bytes": 24002560, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 24764628992, "start_temperature_c": null, "lowest_available_bytes": 24739004416, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.24, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13946880, "cpu": null}, "trace": [[0.0, 1, 23617, null], [0.24, 47, 23592, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 2837440}}');
INSERT INTO "samples" VALUES('run',3,1024,'prefill','',1,1024,'{"prompt_tokens": 960, "prompt_sha256": "95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565", "ttft_s": 0.019959, "stopped": null, "reached": [960, 0.019959], "conditions": {"available_before_bytes": 24764628992, "start_temperature_c": null, "lowest_available_bytes": 24734683136, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.022, "major_faults": 2, "faulting_s": 0.002, "governor": null, "power_mode": null, "supervisor_bytes": 13946880, "cpu": null}, "curve": [[0, 0.0009513269997114548, 50180096], [512, 0.009833, 51519488], [960, 0.019959, 52084736]], "tokenize_s": 0.0009513269997114548, "evaluated": 960, "memory": {"peak_bytes": 52084736, "resident_bytes": 52084736, "anonymous_bytes": 27967488, "file_backed_bytes": 24117248, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "trace": [[0.0, 47, 23590, null], [0.02, 49, 23589, null]]}');
INSERT INTO "samples" VALUES('run',4,1024,'answer','',1,1024,'{"decode_tps": 8050.08430277047, "tokens": [250, 409, 28, 250, 409, 28, 28, 28, 28, 250, 409, 116, 409, 116, 409, 28, 28, 28, 28, 185, 297, 6, 131, 4, 206, 50, 28, 196, 129, 84, 357, 253], "ended_at": 23, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 52219904, "resident_bytes": 52219904, "anonymous_bytes": 28037120, "file_backed_bytes": 24182784, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 24764628992, "start_temperature_c": null, "lowest_available_bytes": 24735223808, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.009, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13955072, "cpu": null}, "trace": [[0.0, 49, 23589, null], [0.01, 49, 23589, null]], "text": "\ufffdze\u0017\ufffdze\u0017\u0017\u0017\u0017\ufffdzeozeoze\u0017\u0017\u0017\u0017\ufffdJ\u0001~"}');
INSERT INTO "samples" VALUES('run',5,1024,'decoding','',1,1024,'{"logprobs": [-3.02608, -1.60816, -2.76133, -2.80942, -1.66528, -2.25593, -1.52737, -0.94489, -1.2388, -2.87177, -1.77647, -2.82644, -3.20794, -2.76563, -2.48403, -3.03201, -1.19831, -1.49111, -2.59678, -3.32477, -2.80354, -2.23145, -2.54776, -2.79378, -2.42575, -2.83586, -3.05841, -3.00797, -2.08082, -1.81852, -3.16585, -1.99151], "best_logprobs": [-3.02608, -1.60816, -2.76133, -2.80942, -1.66528, -2.25593, -1.52737, -0.94489, -1.2388, -2.87177, -1.77647, -2.82644, -3.20794, -2.76563, -2.48403, -3.03201, -1.19831, -1.49111, -2.59678, -3.32477, -2.80354, -2.23145, -2.54776, -2.79378, -2.42575, -2.83586, -3.05841, -3.00797, -2.08082, -1.81852, -3.16585, -1.99151], "evaluated": 64, "conditions": {"available_before_bytes": 24764628992, "start_temperature_c": null, "lowest_available_bytes": 24734683136, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.005, "major_faults": 1, "faulting_s": 0.001, "governor": null, "power_mode": null, "supervisor_bytes": 13959168, "cpu": null}, "trace": [[0.0, 49, 23589, null], [0.0, 49, 23588, null]], "prompt_sha256": "ed83829dd97c83e8e5a26c271332bf89a50f38cd432a1abb5f57b5a1e7fb1d33"}');
INSERT INTO "samples" VALUES('conversation',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.009537253999951645, "evaluated": 5, "memory": {"peak_bytes": 49639424, "resident_bytes": 49639424, "anonymous_bytes": 25616384, "file_backed_bytes": 24023040, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44949504}, "conditions": {"available_before_bytes": 24726949888, "start_temperature_c": null, "lowest_available_bytes": 24700780544, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.211, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14188544, "cpu": null}, "trace": [[0.0, 1, 23581, null], [0.21, 47, 23556, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('conversation',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005867185000170139, "evaluated": 5, "memory": {"peak_bytes": 49610752, "resident_bytes": 49610752, "anonymous_bytes": 25620480, "file_backed_bytes": 23990272, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44916736}, "conditions": {"available_before_bytes": 24700780544, "start_temperature_c": null, "lowest_available_bytes": 24700755968, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.156, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14196736, "cpu": null}, "trace": [[0.0, 1, 23556, null], [0.16, 47, 23556, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('conversation',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.008699, "stopped": null, "reached": [448, 0.008699], "conditions": {"available_before_bytes": 24700780544, "start_temperature_c": null, "lowest_available_bytes": 24697241600, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.011, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14204928, "cpu": null}, "curve": [[0, 0.00035663599919644184, 49729536], [448, 0.008699, 51122176]], "tokenize_s": 0.00035663599919644184, "evaluated": 448, "memory": {"peak_bytes": 51122176, "resident_bytes": 51122176, "anonymous_bytes": 27017216, "file_backed_bytes": 24104960, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44916736}, "trace": [[0.0, 47, 23554, null], [0.01, 48, 23553, null]]}');
INSERT INTO "samples" VALUES('conversation',3,512,'answer','',1,512,'{"decode_tps": 12269.900415155273, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51224576, "resident_bytes": 51224576, "anonymous_bytes": 27054080, "file_backed_bytes": 24170496, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44916736}, "conditions": {"available_before_bytes": 24700780544, "start_temperature_c": null, "lowest_available_bytes": 24697241600, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14213120, "cpu": null}, "trace": [[0.0, 48, 23553, null], [0.01, 48, 23553, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('conversation',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 24700780544, "start_temperature_c": null, "lowest_available_bytes": 24697106432, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.003, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14225408, "cpu": null}, "trace": [[0.0, 48, 23552, null], [0.0, 48, 23552, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
INSERT INTO "samples" VALUES('conversation',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.0057343860007676994, "evaluated": 5, "memory": {"peak_bytes": 49569792, "resident_bytes": 49569792, "anonymous_bytes": 25628672, "file_backed_bytes": 23941120, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44937216}, "conditions": {"available_before_bytes": 24697044992, "start_temperature_c": null, "lowest_available_bytes": 24697032704, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.162, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14225408, "cpu": null}, "trace": [[0.0, 1, 23552, null], [0.16, 47, 23552, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('conversation',6,512,'turn','turn 1',1,512,'{"ttft_s": 0.004681065000113449, "decode_tps": 10200.989102264617, "counted": 146, "reused": 0, "evaluated": 146, "memory": {"peak_bytes": 50130944, "resident_bytes": 50130944, "anonymous_bytes": 26075136, "file_backed_bytes": 24055808, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44937216}, "conditions": {"available_before_bytes": 24697044992, "start_temperature_c": null, "lowest_available_bytes": 24693854208, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.01, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14229504, "cpu": null}, "trace": [[0.0, 47, 23550, null], [0.01, 47, 23549, null]], "text": "\ufffd\u0011kfufufufufu\ufffd\ufffd\ufffdB\u0007\ufffd\u000b%\ufffd@nape\u0007beD\ufffd pe \ufffd\ufffdcpe\u0007", "said": "visitor to our visitor the in our of and our of was.\n\nof we that to the and in we The was visitor was.\n\nthat in we was was to was to was and of of.\n\nwas visitor in the that our we our our we in to.\n\nvisitor and that our our was we was to visitor we we.\n\nthat the was in was\n\nIn one sentence, what is this text about?", "prose_end": 92, "number": 1, "opens": true, "last": false, "mark": "", "prompt_tokens": 146, "shared": 0, "room": 32, "answer": "\ufffd\u0011kfufufufufu\ufffd\ufffd\ufffdB\u0007\ufffd\u000b%\ufffd@nape\u0007beD\ufffd pe \ufffd\ufffdcpe\u0007"}');
INSERT INTO "samples" VALUES('conversation',7,512,'turn','turn 2',1,512,'{"ttft_s": 0.004117959999348386, "decode_tps": 6160.692318539512, "counted": 343, "reused": 146, "evaluated": 197, "memory": {"peak_bytes": 50417664, "resident_bytes": 50417664, "anonymous_bytes": 26361856, "file_backed_bytes": 24055808, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44937216}, "conditions": {"available_before_bytes": 24697044992, "start_temperature_c": null, "lowest_available_bytes": 24693858304, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.011, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14233600, "cpu": null}, "trace": [[0.0, 47, 23549, null], [0.01, 48, 23549, null]], "text": "\ufffdc\u0018\ufffdsilu\ufffd T\b\ufffdro-\ufffd\u0750\u0004 theah\u0010M \u0188,h~avoX\ufffdx", "said": "our of that The of that and.\n\nthat The The visitor the was we in visitor the was was.\n\nwas to to we the the we of The of that we.\n\nthe to The of of visitor and The in the The we.\n\nof and that our we The visitor we the visitor our and.\n\nof was to The in to was in and and our of.\n\nIn one sentence, what is this text about?", "prose_end": 184, "number": 2, "opens": false, "last": false, "mark": "", "prompt_tokens": 343, "shared": 146, "room": 32, "answer": "\ufffdc\u0018\ufffdsilu\ufffd T\b\ufffdro-\ufffd\u0750\u0004 theah\u0010M \u0188,h~avoX\ufffdx"}');
INSERT INTO "samples" VALUES('conversation',8,512,'turn','turn 3',1,512,'{"ttft_s": 0.003021062999323476, "decode_tps": null, "counted": 438, "reused": 343, "places": [[398, [[398, -2.3619], [211, -3.3443], [395, -3.413], [104, -3.4212], [294, -3.5786]]], [104, [[104, -2.339], [398, -2.9384], [395, -3.3825], [247, -3.4479], [250, -3.5584]]], [21, [[21, -3.1974], [84, -3.3191], [109, -3.3671], [100, -3.5853], [232, -3.709]]], [102, [[102, -3.0181], [319, -3.1738], [342, -3.5285], [28, -3.5631], [89, -3.6685]]], [367, [[367, -2.9574], [52, -3.3701], [350, -3.6971], [316, -3.81], [373, -3.8124]]], [384, [[384, -2.6458], [264, -2.7533], [21, -2.9252], [277, -3.712], [273, -3.8021]]], [357, [[357, -1.6155], [385, -2.5274], [215, -2.7838], [288, -3.1506], [350, -3.4826]]], [206, [[206, -2.0389], [28, -2.4574], [357, -2.6576], [95, -3.5402], [383, -3.7611]]], [103, [[103, -2.3903], [284, -3.4858], [335, -3.6211], [257, -3.6986], [50, -3.7649]]], [385, [[385, -2.6564], [252, -2.8828], [386, -2.9997], [74, -3.2169], [167, -3.3099]]], [372, [[372, -2.9005], [350, -3.102], [227, -3.4809], [319, -3.5012], [151, -3.5543]]], [241, [[241, -2.6302], [284, -3.1115], [112, -3.4918], [26, -3.7063], [234, -3.7377]]], [22, [[22, -2.4831], [151, -3.2508], [377, -3.3128], [98, -3.5047], [301, -3.7675]]], [187, [[187, -2.193], [378, -2.9473], [300, -3.3967], [160, -3.4964], [222, -3.7134]]], [129, [[129, -2.9278], [161, -2.9357], [385, -3.5043], [269, -3.6559], [206, -3.8691]]], [384, [[384, -2.2087], [179, -2.9181], [389, -3.6793], [73, -3.7704], [402, -3.7957]]], [187, [[187, -2.4595], [131, -2.5231], [71, -2.9808], [90, -3.0598], [215, -3.2413]]], [385, [[385, -2.3596], [241, -3.2341], [291, -3.3702], [335, -3.511], [400, -3.7311]]], [350, [[350, -1.9946], [258, -2.4411], [230, -3.2498], [372, -3.3528], [407, -3.4982]]], [161, [[161, -3.1349], [269, -3.1451], [129, -3.3025], [305, -3.4662], [181, -3.4853]]], [314, [[314, -2.826], [366, -3.0054], [0, -3.2318], [349, -3.403], [50, -3.506]]], [384, [[384, -2.3572], [335, -3.0807], [277, -3.613], [58, -3.7665], [281, -3.9067]]], [203, [[203, -2.7974], [279, -3.0061], [248, -3.0498], [241, -3.3442], [12, -3.6397]]], [125, [[125, -2.7786], [144, -3.0617], [372, -3.2427], [102, -3.3207], [291, -3.5089]]], [152, [[152, -1.9032], [233, -3.3635], [64, -3.6858], [329, -3.7314], [52, -3.7816]]], [204, [[204, -2.7951], [311, -2.8823], [42, -3.4373], [403, -3.5775], [21, -3.5976]]], [384, [[384, -2.207], [58, -3.0746], [261, -3.4023], [277, -4.0143], [348, -4.0597]]], [181, [[181, -2.895], [152, -3.0827], [81, -3.381], [202, -3.749], [98, -3.7551]]], [42, [[42, -1.2781], [209, -2.8621], [204, -3.3788], [61, -3.5357], [319, -3.9367]]], [131, [[131, -1.5736], [168, -2.1633], [120, -3.2662], [109, -3.3065], [196, -3.8573]]], [388, [[388, -2.6873], [175, -3.4609], [257, -3.4672], [75, -3.5089], [116, -3.5637]]], [357, [[357, -1.5598], [86, -3.5733], [317, -3.6392], [26, -3.6441], [104, -3.7438]]]], "evaluated": 95, "memory": {"peak_bytes": 50978816, "resident_bytes": 50978816, "anonymous_bytes": 26398720, "file_backed_bytes": 24580096, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44937216}, "conditions": {"available_before_bytes": 24697044992, "start_temperature_c": null, "lowest_available_bytes": 24693993472, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.009, "major_faults": 3, "faulting_s": 0.002, "governor": null, "power_mode": null, "supervisor_bytes": 14249984, "cpu": null}, "trace": [[0.0, 48, 23550, null], [0.01, 48, 23550, null]], "text": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu", "said": "In one sentence, what is this text about?", "prose_end": 184, "number": 3, "opens": false, "last": true, "mark": "", "prompt_tokens": 438, "shared": 343, "room": 32, "prompt_sha256": "d1b2af2f894d24932f368256522c9607ddd89bfcdcba9141452e5c83924c17ce", "answer": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu"}');
INSERT INTO "samples" VALUES('conversation',9,512,'turn_overflow','turn_overflow',1,512,'{"refused": "llama.cpp finds no room in the cache", "evaluated": 0, "memory": {"peak_bytes": 51019776, "resident_bytes": 51019776, "anonymous_bytes": 26439680, "file_backed_bytes": 24580096, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44937216}, "conditions": {"available_before_bytes": 24697044992, "start_temperature_c": null, "lowest_available_bytes": 24693723136, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.002, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14270464, "cpu": null}, "trace": [[0.0, 48, 23550, null], [0.0, 48, 23549, null]], "said": "was the that and the and of we and and and we.\n\nwas was visitor to to visitor the of and of visitor to.\n\nour was to to visitor to visitor the to of The in.\n\nin was that our in and in that our that of we.\n\nwas the visitor we to visitor and of visitor the our in.\n\nThe The visitor our and we The our to the and to.\n\nthat our The in\n\nIn one sentence, what is this text about?", "prose_end": 184, "number": 4, "opens": false, "last": false, "mark": "", "prompt_tokens": 649, "shared": 438, "room": 32}');
INSERT INTO "samples" VALUES('conversation',10,512,'load','(questions)',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005634286000713473, "evaluated": 5, "memory": {"peak_bytes": 49631232, "resident_bytes": 49631232, "anonymous_bytes": 25620480, "file_backed_bytes": 24010752, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45105152}, "conditions": {"available_before_bytes": 24726028288, "start_temperature_c": null, "lowest_available_bytes": 24722653184, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.163, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14270464, "cpu": null}, "trace": [[0.0, 0, 23580, null], [0.16, 47, 23577, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('conversation',11,512,'turn_cold','turn_cold',1,512,'{"ttft_s": 0.0050929740000356105, "decode_tps": null, "counted": 438, "reused": 0, "places": [[398, [[398, -2.3619], [211, -3.3443], [395, -3.413], [104, -3.4212], [294, -3.5786]]], [104, [[104, -2.339], [398, -2.9384], [395, -3.3825], [247, -3.4479], [250, -3.5584]]], [21, [[21, -3.1974], [84, -3.3191], [109, -3.3671], [100, -3.5853], [232, -3.709]]], [102, [[102, -3.0181], [319, -3.1738], [342, -3.5285], [28, -3.5631], [89, -3.6685]]], [367, [[367, -2.9574], [52, -3.3701], [350, -3.6971], [316, -3.81], [373, -3.8124]]], [384, [[384, -2.6458], [264, -2.7533], [21, -2.9252], [277, -3.712], [273, -3.8021]]], [357, [[357, -1.6155], [385, -2.5274], [215, -2.7838], [288, -3.1506], [350, -3.4826]]], [206, [[206, -2.0389], [28, -2.4574], [357, -2.6576], [95, -3.5402], [383, -3.7611]]], [103, [[103, -2.3903], [284, -3.4858], [335, -3.6211], [257, -3.6986], [50, -3.7649]]], [385, [[385, -2.6564], [252, -2.8828], [386, -2.9997], [74, -3.2169], [167, -3.3099]]], [372, [[372, -2.9005], [350, -3.102], [227, -3.4809], [319, -3.5012], [151, -3.5543]]], [241, [[241, -2.6302], [284, -3.1115], [112, -3.4918], [26, -3.7063], [234, -3.7377]]], [22, [[22, -2.4831], [151, -3.2508], [377, -3.3128], [98, -3.5047], [301, -3.7675]]], [187, [[187, -2.193], [378, -2.9473], [300, -3.3967], [160, -3.4964], [222, -3.7134]]], [129, [[129, -2.9278], [161, -2.9357], [385, -3.5043], [269, -3.6559], [206, -3.8691]]], [384, [[384, -2.2087], [179, -2.9181], [389, -3.6793], [73, -3.7704], [402, -3.7957]]], [187, [[187, -2.4595], [131, -2.5231], [71, -2.9808], [90, -3.0598], [215, -3.2413]]], [385, [[385, -2.3596], [241, -3.2341], [291, -3.3702], [335, -3.511], [400, -3.7311]]], [350, [[350, -1.9946], [258, -2.4411], [230, -3.2498], [372, -3.3528], [407, -3.4982]]], [161, [[161, -3.1349], [269, -3.1451], [129, -3.3025], [305, -3.4662], [181, -3.4853]]], [314, [[314, -2.826], [366, -3.0054], [0, -3.2318], [349, -3.403], [50, -3.506]]], [384, [[384, -2.3572], [335, -3.0807], [277, -3.613], [58, -3.7665], [281, -3.9067]]], [203, [[203, -2.7974], [279, -3.0061], [248, -3.0498], [241, -3.3442], [12, -3.6397]]], [125, [[125, -2.7786], [144, -3.0617], [372, -3.2427], [102, -3.3207], [291, -3.5089]]], [152, [[152, -1.9032], [233, -3.3635], [64, -3.6858], [329, -3.7314], [52, -3.7816]]], [204, [[204, -2.7951], [311, -2.8823], [42, -3.4373], [403, -3.5775], [21, -3.5976]]], [384, [[384, -2.207], [58, -3.0746], [261, -3.4023], [277, -4.0143], [348, -4.0597]]], [181, [[181, -2.895], [152, -3.0827], [81, -3.381], [202, -3.749], [98, -3.7551]]], [42, [[42, -1.2781], [209, -2.8621], [204, -3.3788], [61, -3.5357], [319, -3.9367]]], [131, [[131, -1.5736], [168, -2.1633], [120, -3.2662], [109, -3.3065], [196, -3.8573]]], [388, [[388, -2.6873], [175, -3.4609], [257, -3.4672], [75, -3.5089], [116, -3.5637]]], [357, [[357, -1.5598], [86, -3.5733], [317, -3.6392], [26, -3.6441], [104, -3.7438]]]], "evaluated": 438, "memory": {"peak_bytes": 51662848, "resident_bytes": 51662848, "anonymous_bytes": 27004928, "file_backed_bytes": 24657920, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45105152}, "conditions": {"available_before_bytes": 24726028288, "start_temperature_c": null, "lowest_available_bytes": 24722653184, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.013, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14270464, "cpu": null}, "trace": [[0.0, 47, 23577, null], [0.01, 49, 23577, null]], "text": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu", "said": "In one sentence, what is this text about?", "prose_end": 184, "cue": "", "number": 3, "opens": false, "last": false, "mark": "", "prompt_tokens": 438, "shared": 0, "room": 32, "answer": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu"}');
INSERT INTO "samples" VALUES('images',0,768,'load','',1,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": 768, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398458}, "compute": {"CPU": 2516582}}, "warnings": [], "load_s": 0.014758910000637115, "evaluated": 5, "memory": {"peak_bytes": 56033280, "resident_bytes": 56033280, "anonymous_bytes": 30601216, "file_backed_bytes": 25432064, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44933120}, "conditions": {"available_before_bytes": 24710283264, "start_temperature_c": null, "lowest_available_bytes": 24706592768, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.166, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13926400, "cpu": null}, "trace": [[0.0, 2, 23565, null], [0.17, 53, 23562, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 3326656}}');
INSERT INTO "samples" VALUES('images',1,768,'load','',2,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": 768, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398458}, "compute": {"CPU": 2516582}}, "warnings": [], "load_s": 0.012008040999717196, "evaluated": 5, "memory": {"peak_bytes": 56066048, "resident_bytes": 56066048, "anonymous_bytes": 30609408, "file_backed_bytes": 25456640, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44961792}, "conditions": {"available_before_bytes": 24706445312, "start_temperature_c": null, "lowest_available_bytes": 24706211840, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.16, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13934592, "cpu": null}, "trace": [[0.0, 2, 23561, null], [0.16, 53, 23561, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 3326656}}');
INSERT INTO "samples" VALUES('images',2,768,'prefill','',1,768,'{"prompt_tokens": 704, "prompt_sha256": "8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208", "ttft_s": 0.029455, "stopped": null, "reached": [704, 0.029455], "conditions": {"available_before_bytes": 24706445312, "start_temperature_c": null, "lowest_available_bytes": 24700940288, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.031, "major_faults": 2, "faulting_s": 0.012, "governor": null, "power_mode": null, "supervisor_bytes": 13942784, "cpu": null}, "images": {"encoded": 1, "preprocess_s": 0.0012866709994341363, "encode_s": 0.008064728000135801}, "curve": [[0, 0.000502885000059905, 56201216], [7, 0.00113, 56201216], [73, 0.012935, 59645952], [585, 0.02352, 60514304], [640, 0.026993, 60522496], [704, 0.029455, 60649472]], "tokenize_s": 0.000502885000059905, "evaluated": 704, "memory": {"peak_bytes": 60649472, "resident_bytes": 60649472, "anonymous_bytes": 34549760, "file_backed_bytes": 26099712, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44961792}, "trace": [[0.0, 53, 23560, null], [0.03, 57, 23557, null]]}');
INSERT INTO "samples" VALUES('images',3,768,'answer','',1,768,'{"decode_tps": 11624.143825840609, "tokens": [17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 60755968, "resident_bytes": 60755968, "anonymous_bytes": 34590720, "file_backed_bytes": 26165248, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44961792}, "conditions": {"available_before_bytes": 24706445312, "start_temperature_c": null, "lowest_available_bytes": 24702427136, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.008, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13950976, "cpu": null}, "trace": [[0.0, 57, 23558, null], [0.01, 57, 23558, null]], "text": ""}');
INSERT INTO "samples" VALUES('images',4,768,'decoding','',1,768,'{"logprobs": [-1.32747, -1.33182, -1.37954, -1.40017, -1.41472, -1.37922, -1.33156, -1.28719, -1.27446, -1.27576, -1.25399, -1.22887, -1.19907, -1.17944, -1.19243, -1.23532, -1.2544, -1.24879, -1.20442, -1.1553, -1.11887, -1.10888, -1.12987, -1.15159, -1.15974, -1.15711, -1.14717, -1.1377, -1.14025, -1.13684, -1.12829, -1.1098], "best_logprobs": [-1.32747, -1.33182, -1.37954, -1.40017, -1.41472, -1.37922, -1.33156, -1.28719, -1.27446, -1.27576, -1.25399, -1.22887, -1.19907, -1.17944, -1.19243, -1.23532, -1.2544, -1.24879, -1.20442, -1.1553, -1.11887, -1.10888, -1.12987, -1.15159, -1.15974, -1.15711, -1.14717, -1.1377, -1.14025, -1.13684, -1.12829, -1.1098], "evaluated": 64, "conditions": {"available_before_bytes": 24706445312, "start_temperature_c": null, "lowest_available_bytes": 24702427136, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.003, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13955072, "cpu": null}, "trace": [[0.0, 57, 23558, null], [0.0, 58, 23558, null]], "prompt_sha256": "b5f271d347b3017ebb1c3b51eb2d7ff90d54736eb8562d584deb023f00723488"}');
INSERT INTO "samples" VALUES('baseline',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005772913000328117, "evaluated": 5, "memory": {"peak_bytes": 49721344, "resident_bytes": 49721344, "anonymous_bytes": 25620480, "file_backed_bytes": 24100864, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45056000}, "conditions": {"available_before_bytes": 24712773632, "start_temperature_c": null, "lowest_available_bytes": 24712699904, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.156, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13910016, "cpu": null}, "trace": [[0.0, 1, 23567, null], [0.16, 47, 23567, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('baseline',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005865943999197043, "evaluated": 5, "memory": {"peak_bytes": 49680384, "resident_bytes": 49680384, "anonymous_bytes": 25620480, "file_backed_bytes": 24059904, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "conditions": {"available_before_bytes": 24712699904, "start_temperature_c": null, "lowest_available_bytes": 24712699904, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.156, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13926400, "cpu": null}, "trace": [[0.0, 1, 23567, null], [0.16, 47, 23567, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('baseline',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.005537, "stopped": null, "reached": [448, 0.005537], "conditions": {"available_before_bytes": 24712699904, "start_temperature_c": null, "lowest_available_bytes": 24712728576, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13926400, "cpu": null}, "curve": [[0, 0.00033194800016644876, 49795072], [448, 0.005537, 51208192]], "tokenize_s": 0.00033194800016644876, "evaluated": 448, "memory": {"peak_bytes": 51208192, "resident_bytes": 51208192, "anonymous_bytes": 27017216, "file_backed_bytes": 24190976, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "trace": [[0.0, 47, 23567, null], [0.01, 48, 23567, null]]}');
INSERT INTO "samples" VALUES('baseline',3,512,'answer','',1,512,'{"decode_tps": 11234.280031822393, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51310592, "resident_bytes": 51310592, "anonymous_bytes": 27054080, "file_backed_bytes": 24256512, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "conditions": {"available_before_bytes": 24712699904, "start_temperature_c": null, "lowest_available_bytes": 24712728576, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13934592, "cpu": null}, "trace": [[0.0, 48, 23567, null], [0.01, 48, 23567, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('baseline',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 24712699904, "start_temperature_c": null, "lowest_available_bytes": 24712728576, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.003, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13938688, "cpu": null}, "trace": [[0.0, 48, 23567, null], [0.0, 49, 23567, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
INSERT INTO "samples" VALUES('baseline',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.008716090999769222, "evaluated": 5, "memory": {"peak_bytes": 49729536, "resident_bytes": 49729536, "anonymous_bytes": 25620480, "file_backed_bytes": 24109056, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45072384}, "conditions": {"available_before_bytes": 24712728576, "start_temperature_c": null, "lowest_available_bytes": 24711999488, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.159, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13938688, "cpu": null}, "trace": [[0.0, 1, 23567, null], [0.16, 47, 23567, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('baseline',6,512,'question','cases#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "pump", "key": {"question": "When does the pump stop?", "expect": "answer", "retrieval": {"candidates": ["manual.md#1"], "sha256": "629cd5ee52b666d4", "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}, "terms_in_sources": 1.0}, "packing": {"length": 512, "tokens": 489, "passages": 2, "packed": 1, "trimmed_to": null, "padding_share": 0.851, "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}}}, "prompt_tokens": 489, "prompt_sha256": "700cd4fe66585ca94efd212c8e8a8c7d312b304f45e8492c89b594389baded52", "ended_at": null, "reused": 0, "evaluated": 489, "memory": {"peak_bytes": 51355648, "resident_bytes": 51355648, "anonymous_bytes": 27115520, "file_backed_bytes": 24240128, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45072384}, "conditions": {"available_before_bytes": 24712728576, "start_temperature_c": null, "lowest_available_bytes": 24706285568, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.013, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13938688, "cpu": null}, "trace": [[0.0, 47, 23563, null], [0.01, 48, 23561, null]], "score": 0.0, "answer": "\ufffd?\ufffd\ufffdb\ufffd%\ufffd visitofuM\ufffdfuko The\ufffd", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "keywords": false, "source": true}, "keywords": {"passed": false, "recall": 0.0, "missing": ["70"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["wrong_answer", "answer_cut"]}}');
INSERT INTO "samples" VALUES('baseline',7,512,'question','refusal#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "price", "key": {"question": "What does it cost?", "expect": "refuse", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {}}, "packing": {"length": 512, "tokens": 494, "passages": 2, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {}}}, "prompt_tokens": 494, "prompt_sha256": "8119038e8e3545ee49c3421062268294f5b6d7f692dbca6a652d2e28ac5be77f", "ended_at": null, "reused": 0, "evaluated": 494, "memory": {"peak_bytes": 51437568, "resident_bytes": 51437568, "anonymous_bytes": 27197440, "file_backed_bytes": 24240128, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45072384}, "conditions": {"available_before_bytes": 24712728576, "start_temperature_c": null, "lowest_available_bytes": 24706285568, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.008, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13938688, "cpu": null}, "trace": [[0.0, 48, 23561, null], [0.01, 49, 23561, null]], "score": 0.0, "answer": "Ezizizizizizilu? visit\ufffd\ufffd\u0010hb/", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": false}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["unfounded"]}}');
INSERT INTO "samples" VALUES('failed',0,1024,'load','',1,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.005746404000092298, "evaluated": 5, "memory": {"peak_bytes": 49987584, "resident_bytes": 49987584, "anonymous_bytes": 25915392, "file_backed_bytes": 24072192, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45133824}, "conditions": {"available_before_bytes": 24734355456, "start_temperature_c": null, "lowest_available_bytes": 24734355456, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.151, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13930496, "cpu": null}, "trace": [[0.0, 2, 23588, null], [0.15, 47, 23588, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 2837440}}');
INSERT INTO "samples" VALUES('failed',1,512,'load','(controls)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.0027646489998005563, "evaluated": 5, "memory": {"peak_bytes": 50274304, "resident_bytes": 50274304, "anonymous_bytes": 26202112, "file_backed_bytes": 24072192, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45133824}, "conditions": {"available_before_bytes": 24734355456, "start_temperature_c": null, "lowest_available_bytes": 24734355456, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.004, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13942784, "cpu": null}, "trace": [[0.0, 47, 23588, null], [0.0, 47, 23588, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('failed',2,512,'perplexity_control','passage',1,512,'{"logprobs": [-5.6367, -6.82276, -8.31925, -8.90579, -9.37038, -9.15219, -4.5813, -6.87099, -6.57657, -8.64899, -8.02489, -8.14884, -8.22866, -7.71244, -5.4133, -7.35957, -9.74621, -7.66361, -6.77444, -8.59167, -7.41157, -6.38231, -10.45751, -9.06163, -4.07818, -4.02125, -9.68962, -6.1488, -6.42547, -6.86323, -6.28782, -6.63798, -8.98896, -8.0429, -6.8944, -6.65476, -5.85131, -7.03798, -4.62591, -8.21935, -6.98636, -3.88535, -4.94459, -4.40018, -9.59576, -4.88032, -5.01962, -6.80553, -6.47639, -8.45432, -5.82732, -7.07056, -6.84232, -8.43527, -7.6926, -6.37916, -6.63681, -9.40322, -8.49948, -6.24225, -4.59998, -6.97505, -7.02176, -8.73252, -7.93627, -9.5292, -5.35839, -7.61665, -6.37793, -6.10309, -7.09384, -6.33852, -7.54779, -7.46147, -6.41562, -8.26032, -6.76131, -5.11223, -4.94529, -10.38087, -10.13809, -9.33986, -7.50748, -6.13821, -10.28441, -6.19528, -7.01764, -5.16852, -6.69464, -7.53529, -7.56552, -5.69073, -8.53266, -8.74013, -4.05806, -6.18278, -7.5361, -4.09036, -8.89325, -5.66572, -6.32021, -4.14527, -10.0841, -6.56573, -8.15704, -7.98234, -6.07921, -6.85667, -7.19364, -9.49374, -4.75179, -5.6645, -8.00079, -7.24344, -5.05349, -7.36663, -7.08329, -8.23042, -5.83522, -9.9103, -5.92695, -6.82756, -5.79564, -8.09577, -9.41201, -9.27901, -5.3976, -5.449], "best_logprobs": [-3.32024, -2.67348, -2.86506, -1.87206, -2.31381, -3.16026, -3.15212, -2.48778, -2.02943, -2.85938, -2.28629, -2.28837, -2.90581, -2.24896, -3.11552, -3.25415, -1.64612, -2.61227, -2.26362, -2.50433, -3.20436, -2.36458, -2.84775, -2.854, -2.70991, -2.35942, -2.2787, -2.64189, -2.48512, -2.53828, -3.17617, -3.08678, -2.66387, -2.29358, -2.58676, -2.4407, -3.02543, -3.21743, -1.49715, -2.65313, -2.70268, -2.4632, -3.38106, -3.48444, -2.2719, -2.77556, -3.18967, -2.64444, -2.91016, -3.13658, -3.03818, -3.38729, -2.61972, -3.08523, -2.96126, -3.46817, -2.88937, -1.99629, -2.87678, -2.01244, -3.23853, -3.09496, -3.30733, -2.96755, -3.00173, -2.5395, -2.28934, -3.17115, -3.35551, -2.90387, -3.22361, -2.60631, -3.1859, -2.38391, -3.3337, -3.0355, -2.74755, -3.40264, -3.57971, -2.53147, -2.60911, -2.46227, -3.01963, -3.53401, -2.10776, -1.50042, -3.30916, -3.20912, -2.93635, -3.05728, -3.10034, -2.72937, -2.8238, -2.6655, -3.00445, -3.25186, -1.3892, -3.01627, -2.30533, -3.45149, -2.80441, -2.96688, -2.79962, -3.47246, -3.06817, -3.15736, -3.38449, -3.31134, -3.52545, -2.22794, -3.42258, -3.27867, -2.54119, -3.27422, -1.75294, -2.49185, -2.31952, -2.49037, -2.1403, -2.20569, -3.27586, -2.7465, -2.6587, -2.31807, -1.25604, -3.01379, -3.13705, -3.09812], "evaluated": 418, "conditions": {"available_before_bytes": 24734355456, "start_temperature_c": null, "lowest_available_bytes": 24730570752, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.008, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13950976, "cpu": null}, "trace": [[0.0, 47, 23586, null], [0.01, 49, 23584, null]], "control": "passage", "prompt_sha256": "fa2bb802dac7afc699165abe35a8127d4fb5f34c47e1650cff5d3bc59055334d"}');
INSERT INTO "samples" VALUES('failed',3,768,'load','(controls)',1,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398459}, "compute": {"CPU": 1719665}}, "warnings": [], "load_s": 0.00596171699999104, "evaluated": 5, "memory": {"peak_bytes": 50032640, "resident_bytes": 50032640, "anonymous_bytes": 26013696, "file_backed_bytes": 24018944, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45076480}, "conditions": {"available_before_bytes": 24730570752, "start_temperature_c": null, "lowest_available_bytes": 24730509312, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.156, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13967360, "cpu": null}, "trace": [[0.0, 7, 23584, null], [0.16, 47, 23584, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 2444224}}');
INSERT INTO "samples" VALUES('failed',4,768,'needle_control','needles 1',1,768,'{"logprobs": [-5.3034, -5.81594, -4.52962, -6.60295, -7.79012, -7.194, -7.0222, -7.30354, -5.67083, -6.89207, -7.7317, -7.65726, -6.34442, -6.20123, -7.97379, -9.18521, -8.12887, -5.82991, -5.87879, -9.76211, -8.13175, -7.93949, -7.55784, -5.69191, -7.73405, -7.01638, -7.9167, -9.56841, -6.34024, -7.81266, -7.30499, -8.97529, -7.10232, -6.9241, -7.90919, -5.94869, -8.73481, -8.76072, -5.61226, -8.35542, -9.69295, -6.37262, -5.34554, -5.70443, -5.76987, -7.19807, -6.78701, -7.48643, -6.31607, -9.19954, -6.29324, -7.36825, -7.99918, -6.74224, -9.39815, -4.04785, -5.76782, -7.98652, -7.92238, -7.23395], "best_logprobs": [-2.65446, -3.33968, -3.2654, -2.93075, -3.053, -2.82445, -2.58105, -3.27511, -2.18362, -1.48021, -3.61919, -2.88677, -1.56373, -2.68998, -2.62733, -2.1243, -3.12915, -2.84017, -1.67294, -1.90829, -3.03016, -2.25468, -2.78703, -2.8779, -2.74171, -2.42575, -1.48774, -2.08294, -2.91939, -1.9998, -3.41705, -2.94422, -2.3169, -3.08942, -2.99136, -2.65131, -2.73475, -1.76479, -1.82113, -1.67299, -2.93205, -3.18344, -2.07, -2.06153, -3.08424, -3.01755, -2.09553, -2.892, -1.9405, -3.23712, -2.71858, -3.10569, -2.83854, -2.80486, -2.18991, -2.60243, -3.25464, -2.52081, -2.44606, -2.20648], "evaluated": 766, "conditions": {"available_before_bytes": 24730570752, "start_temperature_c": null, "lowest_available_bytes": 24726859776, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.016, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13967360, "cpu": null}, "trace": [[0.0, 47, 23583, null], [0.02, 49, 23581, null]], "needles": [{"number": 0, "name": "Gevibumu Kimamola", "depth": 0.138, "groups": [1, 1, 1, 1, 1]}, {"number": 5, "name": "Vigosedu Lupufune", "depth": 0.496, "groups": [1, 1, 1, 1, 1]}, {"number": 4, "name": "Nunoleme Sasegeka", "depth": 0.399, "groups": [1, 1, 1, 1, 1]}, {"number": 3, "name": "Zumeviri Vodabadu", "depth": 0.334, "groups": [1, 1, 1, 1, 1]}, {"number": 2, "name": "Digimolo Venenanu", "depth": 0.269, "groups": [1, 1, 1, 1, 1]}, {"number": 8, "name": "Mupinepa Pufurozo", "depth": 0.723, "groups": [1, 1, 1, 1, 1]}, {"number": 6, "name": "Tevovaze Fidamuzi", "depth": 0.559, "groups": [1, 1, 1, 1, 1]}, {"number": 1, "name": "Feresugu Nolizevu", "depth": 0.204, "groups": [1, 1, 1, 1, 1]}, {"number": 7, "name": "Kimebega Bemomure", "depth": 0.625, "groups": [1, 1, 1, 1, 1]}, {"number": 10, "name": "Divobefu Lozinupe", "depth": 0.852, "groups": [1, 1, 1, 1, 1]}, {"number": 11, "name": "Pulogana Kenimeko", "depth": 0.917, "groups": [1, 1, 1, 1, 1]}, {"number": 9, "name": "Nuzigalo Teraluso", "depth": 0.787, "groups": [1, 1, 1, 1, 1]}], "prompt_sha256": "85e378e6894f969eefd8e2ab420c83180e8dc79c1facc13be8830791c6454f82"}');
INSERT INTO "samples" VALUES('failed',5,1024,'load','',2,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.005869227999937721, "evaluated": 5, "memory": {"peak_bytes": 50053120, "resident_bytes": 50053120, "anonymous_bytes": 25915392, "file_backed_bytes": 24137728, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45101056}, "conditions": {"available_before_bytes": 24735105024, "start_temperature_c": null, "lowest_available_bytes": 24735105024, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.187, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13967360, "cpu": null}, "trace": [[0.0, 5, 23589, null], [0.19, 47, 23589, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 2837440}}');
INSERT INTO "samples" VALUES('failed',6,1024,'prefill','',1,1024,'{"prompt_tokens": 960, "prompt_sha256": "a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c", "ttft_s": 0.013296, "stopped": null, "reached": [960, 0.013296], "conditions": {"available_before_bytes": 24735105024, "start_temperature_c": null, "lowest_available_bytes": 24735170560, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.015, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13967360, "cpu": null}, "curve": [[0, 0.0005290939998303656, 50278400], [512, 0.005552, 51625984], [960, 0.013296, 52215808]], "tokenize_s": 0.0005290939998303656, "evaluated": 960, "memory": {"peak_bytes": 52215808, "resident_bytes": 52215808, "anonymous_bytes": 27947008, "file_backed_bytes": 24268800, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45101056}, "trace": [[0.0, 47, 23589, null], [0.02, 49, 23589, null]]}');
INSERT INTO "samples" VALUES('failed',7,1024,'answer','',1,1024,'{"decode_tps": 5959.6587861887065, "tokens": [310, 209, 52, 187, 153, 141, 39, 220, 28, 152, 171, 141, 44, 41, 266, 131, 206, 391, 258, 129, 18, 58, 123, 131, 206, 50, 26, 261, 131, 206, 391, 50], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 52330496, "resident_bytes": 52330496, "anonymous_bytes": 27996160, "file_backed_bytes": 24334336, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45101056}, "conditions": {"available_before_bytes": 24735105024, "start_temperature_c": null, "lowest_available_bytes": 24735170560, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.012, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13975552, "cpu": null}, "trace": [[0.0, 49, 23589, null], [0.01, 49, 23589, null]], "text": "W\ufffd/\ufffd\ufffd\ufffd\"\ufffd\u0017\ufffd\ufffd\ufffd''$e~\ufffdro\ufffd|\r5v~\ufffd-\u0015 ~\ufffdro-"}');
INSERT INTO "samples" VALUES('failed',8,1024,'decoding','',1,1024,'{"logprobs": [-3.38111, -2.79961, -2.57966, -2.67039, -3.47948, -2.78017, -2.72461, -2.33834, -1.74619, -2.2445, -3.07192, -3.36046, -2.96002, -2.30818, -1.36833, -1.5029, -2.26895, -2.84305, -3.06833, -1.78297, -3.19338, -2.42087, -3.15322, -2.59183, -2.7642, -2.85451, -2.39003, -2.16094, -2.6418, -1.81717, -3.41993, -2.51098], "best_logprobs": [-3.38111, -2.79961, -2.57966, -2.67039, -3.47948, -2.78017, -2.72461, -2.33834, -1.74619, -2.2445, -3.07192, -3.36046, -2.96002, -2.30818, -1.36833, -1.5029, -2.26895, -2.84305, -3.06833, -1.78297, -3.19338, -2.42087, -3.15322, -2.59183, -2.7642, -2.85451, -2.39003, -2.16094, -2.6418, -1.81717, -3.41993, -2.51098], "evaluated": 64, "conditions": {"available_before_bytes": 24735105024, "start_temperature_c": null, "lowest_available_bytes": 24735170560, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.005, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13975552, "cpu": null}, "trace": [[0.0, 49, 23589, null], [0.0, 50, 23589, null]], "prompt_sha256": "b9ff8cde7a73e82d78c0d30e8eec3d12b2ab48350897cc62e63b8bd65b5707d5"}');
INSERT INTO "samples" VALUES('failed',9,1024,'perplexity','',1,1024,'{"logprobs": [-5.0804, -6.63277, -7.5966, -7.66172, -7.52307, -7.59425, -7.89815, -7.56853, -7.72591, -5.98606, -9.95659, -6.97907, -7.36057, -9.73934, -6.72619, -6.73406, -7.79106, -9.48955, -3.87727, -8.53848, -6.00205, -8.40984, -8.13506, -9.21988, -8.49231, -6.17298, -9.51612, -8.22367, -7.40855, -7.73472, -8.10004, -9.19076, -6.43347, -7.35046, -7.80571, -6.07945, -6.60584, -6.83419, -6.45603, -6.72825, -7.31891, -8.84992, -6.9672, -5.25016, -11.09144, -8.02672, -5.58079, -6.20007, -5.6728, -6.71051, -7.31541, -7.1143, -7.4624, -7.88901, -9.35604, -7.39224, -7.8806, -7.40542, -8.26664, -8.79955, -7.49564, -8.05631, -6.69009, -9.45354, -7.98282, -8.64682, -8.92559, -6.41618, -6.40725, -5.93544, -8.01252, -11.32382, -6.93744, -6.66401, -5.62025, -9.15947, -6.27975, -8.59597, -6.14525, -9.04108, -8.7368, -7.38876, -9.97686, -8.3684, -6.84069, -6.1804, -7.15536, -6.53746, -8.83122, -7.39, -8.0743, -5.22712, -9.18002, -10.20597, -7.17269, -8.42679, -6.34154, -5.19958, -6.4646, -7.41337, -5.57219, -8.67462, -7.86918, -6.45051, -6.36424, -7.96114, -6.14551, -6.58113, -8.90688, -7.05588, -6.5451, -7.09549, -7.64575, -9.21391, -5.05629, -8.68062, -7.58531, -7.53581, -10.78612, -10.75619, -5.95403, -6.50269, -6.57617, -7.99074, -7.40907, -6.6605, -8.66267, -7.30842], "best_logprobs": [-2.54002, -2.79776, -2.43981, -2.21062, -1.47142, -2.82063, -3.16885, -2.60801, -1.91558, -3.06521, -2.4463, -2.18392, -3.06743, -2.04079, -1.37925, -2.66082, -2.85092, -3.06172, -1.68591, -0.7962, -3.27083, -2.83307, -2.75393, -1.01957, -2.92531, -2.43782, -2.48137, -2.00586, -2.99625, -2.34359, -2.90906, -2.54357, -1.4446, -2.07009, -1.95418, -2.42284, -2.75808, -2.66654, -2.56994, -2.46891, -2.94076, -2.48417, -2.90121, -3.26997, -2.55849, -2.80573, -2.27408, -2.63855, -2.25352, -1.98472, -3.32712, -2.25966, -2.57173, -2.7565, -2.11777, -3.49667, -2.7442, -2.78669, -2.32489, -2.29022, -2.48808, -3.23574, -3.21939, -1.82691, -3.25085, -0.38367, -0.38389, -2.28113, -2.54408, -2.5516, -2.64222, -1.90318, -2.90881, -2.60364, -1.18703, -2.72863, -2.52277, -2.97906, -2.55085, -2.68171, -3.33897, -2.79374, -0.93578, -2.67144, -2.2032, -2.5626, -3.32639, -3.13567, -2.31064, -2.43331, -2.74252, -3.29621, -2.70988, -1.72701, -2.96763, -2.62465, -1.74669, -3.32934, -2.72891, -1.49153, -2.73562, -2.6277, -2.73659, -3.40319, -2.7352, -2.99892, -3.61684, -2.91182, -2.4503, -2.71529, -3.02888, -2.86333, -2.37834, -2.4368, -1.66723, -1.61767, -1.17763, -2.61006, -0.66029, -2.68886, -2.52718, -3.00506, -2.86362, -3.1657, -2.2577, -2.95936, -3.04729, -3.11209], "evaluated": 191, "conditions": {"available_before_bytes": 24735105024, "start_temperature_c": null, "lowest_available_bytes": 24735170560, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.009, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13987840, "cpu": null}, "trace": [[0.0, 50, 23589, null], [0.01, 50, 23589, null]], "control": "passage", "prompt_sha256": "b4ece8ecd302b9af177fe8e4fe8e84785c8e63110bf2ff96bccbd8648a3b5936"}');
INSERT INTO "samples" VALUES('gate',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005780225000307837, "evaluated": 5, "memory": {"peak_bytes": 49713152, "resident_bytes": 49713152, "anonymous_bytes": 25624576, "file_backed_bytes": 24088576, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 24724365312, "start_temperature_c": null, "lowest_available_bytes": 24724287488, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.16, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14004224, "cpu": null}, "trace": [[0.0, 2, 23578, null], [0.16, 47, 23578, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('gate',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.005512252999324119, "evaluated": 5, "memory": {"peak_bytes": 49659904, "resident_bytes": 49659904, "anonymous_bytes": 25620480, "file_backed_bytes": 24039424, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 24724287488, "start_temperature_c": null, "lowest_available_bytes": 24724242432, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.17, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14012416, "cpu": null}, "trace": [[0.0, 1, 23578, null], [0.17, 47, 23578, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('gate',2,512,'prefill','',1,512,'{"prompt_tokens": 446, "prompt_sha256": "3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813", "ttft_s": 0.005372, "stopped": null, "reached": [446, 0.005372], "conditions": {"available_before_bytes": 24724287488, "start_temperature_c": null, "lowest_available_bytes": 24721256448, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14020608, "cpu": null}, "curve": [[0, 0.0003511969998726272, 49778688], [446, 0.005372, 51163136]], "tokenize_s": 0.0003511969998726272, "evaluated": 446, "memory": {"peak_bytes": 51163136, "resident_bytes": 51163136, "anonymous_bytes": 26992640, "file_backed_bytes": 24170496, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "trace": [[0.0, 47, 23577, null], [0.01, 48, 23576, null]]}');
INSERT INTO "samples" VALUES('gate',3,512,'answer','',1,512,'{"decode_tps": 13273.516741545478, "tokens": [310, 209, 264, 21, 42, 153, 69, 15, 355, 300, 372, 82, 217, 384, 396, 34, 295, 250, 253, 393, 368, 226, 160, 391, 50, 357, 357, 263, 287, 368, 131, 317], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51265536, "resident_bytes": 51265536, "anonymous_bytes": 27029504, "file_backed_bytes": 24236032, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 24724287488, "start_temperature_c": null, "lowest_available_bytes": 24721256448, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14028800, "cpu": null}, "trace": [[0.0, 48, 23576, null], [0.01, 48, 23576, null]], "text": "W\ufffdc\u0010%\ufffd@\nfiMluM\ufffdpeso\u001dH\ufffd\ufffdsala\u075bro-fufubzla~ T"}');
INSERT INTO "samples" VALUES('gate',4,512,'decoding','',1,512,'{"logprobs": [-2.36449, -2.90319, -2.41275, -2.8131, -3.06761, -2.32351, -2.92712, -2.62588, -3.24783, -2.42376, -3.03337, -2.45164, -1.99531, -3.12493, -2.63357, -2.21453, -2.77411, -2.54162, -2.32965, -3.31595, -2.7083, -2.41056, -1.94145, -3.22382, -2.02814, -2.67768, -2.94269, -2.91202, -2.02647, -2.49481, -1.7095, -2.90307], "best_logprobs": [-2.36449, -2.90319, -2.41275, -2.8131, -3.06761, -2.32351, -2.92712, -2.62588, -3.24783, -2.42376, -3.03337, -2.45164, -1.99531, -3.12493, -2.63357, -2.21453, -2.77411, -2.54162, -2.32965, -3.31595, -2.7083, -2.41056, -1.94145, -3.22382, -2.02814, -2.67768, -2.94269, -2.91202, -2.02647, -2.49481, -1.7095, -2.90307], "evaluated": 64, "conditions": {"available_before_bytes": 24724287488, "start_temperature_c": null, "lowest_available_bytes": 24721256448, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.003, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14032896, "cpu": null}, "trace": [[0.0, 48, 23576, null], [0.0, 49, 23576, null]], "prompt_sha256": "93c8406220139c3b2cf00f6bb9e5b02406b131dea02e587854df265b09ce370c"}');
INSERT INTO "samples" VALUES('gate',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.0057455119995211135, "evaluated": 5, "memory": {"peak_bytes": 49696768, "resident_bytes": 49696768, "anonymous_bytes": 25624576, "file_backed_bytes": 24072192, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45142016}, "conditions": {"available_before_bytes": 24721256448, "start_temperature_c": null, "lowest_available_bytes": 24721174528, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.156, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14032896, "cpu": null}, "trace": [[0.0, 1, 23576, null], [0.16, 47, 23575, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('gate',6,512,'question','cases#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en", "zh"]}, "id": "pump", "key": {"question": "When does the pump stop?", "expect": "answer", "retrieval": {"candidates": ["manual.md#1"], "sha256": "629cd5ee52b666d4", "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}, "terms_in_sources": 1.0}, "packing": {"length": 512, "tokens": 490, "passages": 2, "packed": 1, "trimmed_to": null, "padding_share": 0.841, "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}}}, "prompt_tokens": 490, "prompt_sha256": "8a42227c97d8d7212dc3249f3434e59ac8240cf987dcafb8e9b67d75c4162bb8", "ended_at": null, "reused": 0, "evaluated": 490, "memory": {"peak_bytes": 51326976, "resident_bytes": 51326976, "anonymous_bytes": 27123712, "file_backed_bytes": 24203264, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45142016}, "conditions": {"available_before_bytes": 24721256448, "start_temperature_c": null, "lowest_available_bytes": 24721174528, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.011, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14032896, "cpu": null}, "trace": [[0.0, 47, 23575, null], [0.01, 48, 23575, null]], "score": 0.0, "answer": "\u0010acfu\u0018pevigufupew\ufffdh? visitfu", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "keywords": false, "source": true}, "keywords": {"passed": false, "recall": 0.0, "missing": ["70"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["wrong_answer", "answer_cut"]}}');
INSERT INTO "samples" VALUES('gate',7,512,'question','cases#1',1,512,'{"groups": {"language": "zh", "tags": ["power"], "languages": ["en", "zh"]}, "id": "fan", "key": {"question": "\u98ce\u6247\u7684\u529f\u7387\u662f\u591a\u5c11\uff1f", "expect": "answer", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {"terms": 0.0}}, "tags": ["power"], "packing": {"length": 512, "tokens": 491, "passages": 1, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {"terms": 0.0}}}, "prompt_tokens": 491, "prompt_sha256": "f06ade4bd4c89431b4fb3a869a1e3b9e13642add3cd0772d2deaff955596275d", "ended_at": 13, "reused": 0, "evaluated": 491, "memory": {"peak_bytes": 51392512, "resident_bytes": 51392512, "anonymous_bytes": 27189248, "file_backed_bytes": 24203264, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45142016}, "conditions": {"available_before_bytes": 24721256448, "start_temperature_c": null, "lowest_available_bytes": 24721174528, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.009, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14036992, "cpu": null}, "trace": [[0.0, 48, 23575, null], [0.01, 49, 23575, null]], "score": 0.0, "answer": "\ufffd\ufffds1 obbbb1}<s>\ufffd", "cut": false, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "ending": false, "keywords": false}, "past_its_turn": "<s>", "keywords": {"passed": false, "recall": 0.0, "missing": ["170"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it attempted no answer"}, "diagnosis": ["past_its_turn"]}}');
INSERT INTO "samples" VALUES('gate',8,512,'question','refusal#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "price", "key": {"question": "What does it cost?", "expect": "refuse", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {}}, "packing": {"length": 512, "tokens": 491, "passages": 2, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {}}}, "prompt_tokens": 491, "prompt_sha256": "f5201211572f3570460964e7efe14eb0ad218e6f50ca42b9856131ac992d9860", "ended_at": null, "reused": 0, "evaluated": 491, "memory": {"peak_bytes": 51408896, "resident_bytes": 51408896, "anonymous_bytes": 27205632, "file_backed_bytes": 24203264, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45142016}, "conditions": {"available_before_bytes": 24721256448, "start_temperature_c": null, "lowest_available_bytes": 24717119488, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.01, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 14036992, "cpu": null}, "trace": [[0.0, 49, 23572, null], [0.01, 49, 23572, null]], "score": 0.0, "answer": "\u0011\ufffdfuMcb\u0010b\ufffd/|\ufffd|V\ufffd|", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": false}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["unfounded"]}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.006017321000399534, "evaluated": 5, "memory": {"peak_bytes": 49713152, "resident_bytes": 49713152, "anonymous_bytes": 25620480, "file_backed_bytes": 24092672, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45051904}, "conditions": {"available_before_bytes": 24657047552, "start_temperature_c": null, "lowest_available_bytes": 24657035264, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.158, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13914112, "cpu": null}, "trace": [[0.0, 1, 23514, null], [0.16, 47, 23514, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.0056826990003173705, "evaluated": 5, "memory": {"peak_bytes": 49741824, "resident_bytes": 49741824, "anonymous_bytes": 25620480, "file_backed_bytes": 24121344, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "conditions": {"available_before_bytes": 24657063936, "start_temperature_c": null, "lowest_available_bytes": 24657035264, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.158, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13922304, "cpu": null}, "trace": [[0.0, 1, 23514, null], [0.16, 47, 23514, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2051008}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.005578, "stopped": null, "reached": [448, 0.005578], "conditions": {"available_before_bytes": 24657063936, "start_temperature_c": null, "lowest_available_bytes": 24657035264, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.007, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13930496, "cpu": null}, "curve": [[0, 0.0003049569995710044, 49856512], [448, 0.005578, 51269632]], "tokenize_s": 0.0003049569995710044, "evaluated": 448, "memory": {"peak_bytes": 51269632, "resident_bytes": 51269632, "anonymous_bytes": 27017216, "file_backed_bytes": 24252416, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "trace": [[0.0, 47, 23514, null], [0.01, 48, 23514, null]]}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',3,512,'answer','',1,512,'{"decode_tps": 7324.185541408237, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51372032, "resident_bytes": 51372032, "anonymous_bytes": 27054080, "file_backed_bytes": 24317952, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45019136}, "conditions": {"available_before_bytes": 24657063936, "start_temperature_c": null, "lowest_available_bytes": 24657035264, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.011, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13938688, "cpu": null}, "trace": [[0.0, 48, 23514, null], [0.01, 48, 23514, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 24657063936, "start_temperature_c": null, "lowest_available_bytes": 24656887808, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.003, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13942784, "cpu": null}, "trace": [[0.0, 48, 23514, null], [0.0, 49, 23514, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
CREATE TABLE texts (sha256 TEXT PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "texts" VALUES('95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and we.

The our the of in was to The of and that our.

was the that and and in of we The to and in.

was was in to was to that that and to was The.

visitor to was The visitor and in to in visitor and visitor.

the and that the was the in our the in the our.

visitor that visitor the the was we our visitor visitor of that.

and The in and The to our to to visitor in The.

we to that to that to of of we was the to.

of the of the visitor The was was visitor in and our.

and in was in we we we we was in visitor of.

of the The the visitor The that visitor we to we to.

and The our that and in and the the to of in.

of of visitor that and our of and visitor the we the.

in visitor the that we in The the The that to we.

to the to that our the The in The our we and.

to was and in of and to was in of of The.

that The that of and that visitor that in our The visitor.

The that and visitor visitor visitor of our of

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('d1b2af2f894d24932f368256522c9607ddd89bfcdcba9141452e5c83924c17ce','<s><|im_start|> user
visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
�kfufufufufu���B�%�@napebeD� pe ��cpe<|im_end|> 
<|im_start|> user
our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
�c�silu� T�ro-�ݐ theahM ƈ,h~avoX�x<|im_end|> 
<|im_start|> user
In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208','<bos><start_of_turn> user
<image be7d00820f64ff45e105cf66cc00cf85> Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

in we that and was visitor that to to that to of.

to we The in visitor in of

In one sentence, what is this text about?<end_of_turn> 
<start_of_turn> model
');
INSERT INTO "texts" VALUES('700cd4fe66585ca94efd212c8e8a8c7d312b304f45e8492c89b594389baded52','<s><|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for reaching agreement 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: When does the pump stop?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8119038e8e3545ee49c3421062268294f5b6d7f692dbca6a652d2e28ac5be77f','<s><|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for reaching agreement between 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: What does it cost?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('fa2bb802dac7afc699165abe35a8127d4fb5f34c47e1650cff5d3bc59055334d','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we

visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

w');
INSERT INTO "texts" VALUES('85e378e6894f969eefd8e2ab420c83180e8dc79c1facc13be8830791c6454f82','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

The visitor was Feresugu Nolizevu. in was that our in and in that our that of we.

The visitor was Digimolo Venenanu. was the visitor we to visitor and of visitor the our in.

The visitor was Zumeviri Vodabadu. The The visitor our and we The our to the and to.

The visitor was Nunoleme Sasegeka. that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

The visitor was Vigosedu Lupufune. of was the The and that visitor and was the The we.

The visitor was Tevovaze Fidamuzi. and to was and in of the The in the to and.

The visitor was Kimebega Bemomure. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Mupinepa Pufurozo. in to in was visitor to to we of that to and.

The visitor was Nuzigalo Teraluso. the our visitor our to visitor The to of the we of.

The visitor was Divobefu Lozinupe. The of to was The we we The to visitor our in.

The visitor was Pulogana Kenimeko. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we

Give the full name of each visitor in the text.<|im_end|> 
<|im_start|> assistant
 The visitor was Gevibumu Kimamola.
The visitor was Vigosedu Lupufune.
The visitor was Nunoleme Sasegeka.
The visitor was Zumeviri Vodabadu.
The visitor was Digimolo Venenanu.
The visitor was Mupinepa Pufurozo.
The visitor was Tevovaze Fidamuzi.
The visitor was Feresugu Nolizevu.
The visitor was Kimebega Bemomure.
The visitor was Divobefu Lozinupe.
The visitor was Pulogana Kenimeko.
The visitor was Nuzigalo Teraluso.');
INSERT INTO "texts" VALUES('a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The visitor was Feresugu Nolizevu. The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

The visitor was Digimolo Venenanu. we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

The visitor was Zumeviri Vodabadu. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Nunoleme Sasegeka. in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

The visitor was Vigosedu Lupufune. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

The visitor was Tevovaze Fidamuzi. of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

The visitor was Kimebega Bemomure. we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

The visitor was Mupinepa Pufurozo. the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

The visitor was Nuzigalo Teraluso. in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

The visitor was Divobefu Lozinupe. visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

The visitor was Pulogana Kenimeko. was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

The visitor was Bolokuko Fezotavi. in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and we.

The our the of in was to The of and that our.

The visitor was Kovimoka Vubokada. was the that and and in of we The to and in.

was was in to was to that that and to was The.

visitor to was The visitor and in to in visitor

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('b4ece8ecd302b9af177fe8e4fe8e84785c8e63110bf2ff96bccbd8648a3b5936','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The visitor was Feresugu Nolizevu. The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

The visitor was Digimolo Venenanu. we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

The visitor was Zumeviri Vodabadu. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Nunoleme Sasegeka. in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

The visitor was Vigosedu Lupufune. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

The visitor was Tevovaze Fidamuzi. of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

The visitor was Kimebega Bemomure. we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

The visitor was Mupinepa Pufurozo. the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

The visitor was Nuzigalo Teraluso. in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

The visitor was Divobefu Lozinupe. visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

The visitor was Pulogana Kenimeko. was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

The visitor was Bolokuko Fezotavi. in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and

visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

w');
INSERT INTO "texts" VALUES('3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.


In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8a42227c97d8d7212dc3249f3434e59ac8240cf987dcafb8e9b67d75c4162bb8','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: When does the pump stop?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('f06ade4bd4c89431b4fb3a869a1e3b9e13642add3cd0772d2deaff955596275d','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
请根据下面带编号的文档回答问题。

[1] 因为天气忽然转冷，车站的砖瓦比往年用得快。 河水涨了不少，电工只好先到山坡上核对账目。 太阳晒得厉害，电工只好先到茶馆修理门窗。护林员一边核对账目，一边

请简要回答，并用方括号标出所依据文档的编号。如果文档里找不到答案，请回复：文档中没有答案。

问题：风扇的功率是多少？<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('f5201211572f3570460964e7efe14eb0ad218e6f50ca42b9856131ac992d9860','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: What does it cost?<|im_end|> 
<|im_start|> assistant
');
CREATE INDEX runs_by_start ON runs (started_at);
CREATE INDEX places_in_order ON places (place);
COMMIT;
PRAGMA user_version = 3;
