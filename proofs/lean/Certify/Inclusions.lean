import Certify.Sets
/-! # Inclusions between the classes -/
namespace Certify
variable {n : Nat} {f : Nat → Rat}

theorem Valuation.nonneg (h : Valuation n f) {S : Nat} (hS : S < 2 ^ n) : 0 ≤ f S := by
  simpa [h.1] using h.2 0 (Nat.two_pow_pos n) S hS

/-- What each item of `S` adds to the items of `S` before it. -/
def greedy (f : Nat → Rat) (S i : Nat) : Rat := f (S % 2 ^ (i + 1)) - f (S % 2 ^ i)

theorem greedy_tight (zero : f 0 = 0) (S k : Nat) : weight k (greedy f S) S = f (S % 2 ^ k) := by
  induction k with
  | zero => simp [weight, sum, Nat.mod_one, zero]
  | succ k ih =>
    show weight k _ _ + _ = _
    simp only [ih, greedy, prefix_succ S k]
    cases S.testBit k <;> simp <;> grind

theorem greedy_le (zero : f 0 = 0) (sub : Submodular n f) {S : Nat} (hS : S < 2 ^ n) (T k : Nat) :
    weight k (greedy f S) T ≤ f ((S &&& T) % 2 ^ k) := by
  induction k with
  | zero => simp [weight, sum, Nat.mod_one, zero]
  | succ k ih =>
    show weight k _ _ + (if T.testBit k then f (S % 2 ^ (k + 1)) - f (S % 2 ^ k) else 0) ≤ _
    cases inT : T.testBit k
    · simpa [prefix_succ (S &&& T), inT, Rat.add_zero] using ih
    · have square := sub _ (prefix_lt hS (2 ^ k)) _ (prefix_lt (inter_lt (B := T) hS) (2 ^ (k + 1)))
      clear sub
      rw [show S % 2 ^ k ||| (S &&& T) % 2 ^ (k + 1) = S % 2 ^ (k + 1) by clear ih square; itemwise,
        show S % 2 ^ k &&& (S &&& T) % 2 ^ (k + 1) = (S &&& T) % 2 ^ k by clear ih square; itemwise] at square
      generalize (S &&& T) % 2 ^ (k + 1) = a, (S &&& T) % 2 ^ k = b, S % 2 ^ (k + 1) = c, S % 2 ^ k = d at *
      grind

theorem Polymatroid.xos (h : Polymatroid n f) : XOS n f := by
  obtain ⟨⟨zero, mono⟩, sub⟩ := h
  refine ⟨(List.range (2 ^ n)).map (greedy f), ?_, fun T hT => ⟨?_, greedy f T, ?_, ?_⟩⟩
  · simp only [List.forall_mem_map, List.mem_range]
    intro S hS i hi
    rw [greedy, ← Rat.le_iff_sub_nonneg, prefix_succ]
    split
    · exact mono _ (prefix_lt hS _) _ (single_lt hi)
    · exact Rat.le_refl
  · simp only [List.forall_mem_map, List.mem_range]
    intro S hS
    have below := greedy_le zero sub hS T n
    have grow := mono _ (inter_lt (B := T) hS) T hT
    rw [Nat.mod_eq_of_lt (inter_lt hS)] at below
    rw [show S &&& T ||| T = T by clear below grow mono sub; itemwise] at grow
    exact Rat.le_trans below grow
  · exact List.mem_map_of_mem (List.mem_range.2 hT)
  · rw [greedy_tight zero, Nat.mod_eq_of_lt hT]

/-- At each set, some non-negative additive function touches `f` from below. -/
theorem XOS.support (h : XOS n f) {S : Nat} (hS : S < 2 ^ n) :
    ∃ w, (∀ i < n, 0 ≤ w i) ∧ weight n w S = f S ∧ ∀ T < 2 ^ n, weight n w T ≤ f T := by
  obtain ⟨clauses, pos, top⟩ := h
  obtain ⟨w, mem, tight⟩ := (top S hS).2
  exact ⟨w, pos w mem, tight, fun T hT => (top T hT).1 w mem⟩

theorem XOS.valuation (h : XOS n f) : Valuation n f := by
  constructor
  · obtain ⟨w, _, tight, _⟩ := h.support (Nat.two_pow_pos n)
    rw [← tight, weight_empty]
  · intro A hA B hB
    obtain ⟨w, pos, tight, below⟩ := h.support hA
    exact tight ▸ Rat.le_trans (weight_mono pos) (below _ (Nat.or_lt_two_pow hA hB))

theorem XOS.subadditive (h : XOS n f) : Subadditive n f := by
  intro A hA B hB
  obtain ⟨w, pos, tight, below⟩ := h.support (Nat.or_lt_two_pow hA hB)
  have := below A hA
  have := below B hB
  have := @weight_modular n A B w
  have := weight_nonneg (A := A &&& B) pos
  clear below pos; grind

theorem XOS.selfBounding (h : XOS n f) {a : Rat} (ha : 1 ≤ a) : SelfBounding n f a := by
  intro x hx
  obtain ⟨w, pos, tight, below⟩ := h.support hx
  refine Rat.le_trans (b := weight n w x) (sum_le fun i hi => ?_) ?_
  · have flipped := below _ (Nat.xor_lt_two_pow hx (single_lt hi))
    have := pos i hi
    clear below pos
    cases has : x.testBit i
    · have step := weight_insert (w := w) hi has
      rw [show x ||| 2 ^ i = x ^^^ 2 ^ i by itemwise] at step
      grind
    · have step := weight_insert (w := w) (S := x ^^^ 2 ^ i) hi (by simp [has])
      rw [show x ^^^ 2 ^ i ||| 2 ^ i = x by itemwise] at step
      grind
  · simpa [tight] using Rat.mul_le_mul_of_nonneg_right ha (h.valuation.nonneg hx)

/-- Non-negative weights on sets, which total at least 1 on each item of `S`. -/
def Covers (n : Nat) (cover : List (Rat × Nat)) (S : Nat) : Prop :=
  (∀ part ∈ cover, 0 ≤ part.1 ∧ part.2 < 2 ^ n) ∧
    ∀ i < n, S.testBit i → 1 ≤ combination (fun T => if T.testBit i then 1 else 0) cover

theorem combination_le {g : Nat → Rat} {cover : List (Rat × Nat)}
    (h : ∀ part ∈ cover, 0 ≤ part.1 ∧ g part.2 ≤ f part.2) : combination g cover ≤ combination f cover := by
  induction cover with
  | nil => exact Rat.le_refl
  | cons part rest ih =>
    rw [List.forall_mem_cons] at h
    have := Rat.mul_le_mul_of_nonneg_left h.1.2 h.1.1
    have := ih h.2
    clear h ih; simp only [combination]; grind

/-- No fractional cover is cheaper than the set that it covers. -/
theorem XOS.cover (h : XOS n f) {S : Nat} (hS : S < 2 ^ n) {cover : List (Rat × Nat)}
    (covers : Covers n cover S) : f S ≤ combination f cover := by
  obtain ⟨w, pos, tight, below⟩ := h.support hS
  have swap : ∀ cover, combination (weight n w) cover =
      sum n fun i => w i * combination (fun T => if T.testBit i then 1 else 0) cover := by
    intro cover
    induction cover with
    | nil => simp [combination, sum_zero]
    | cons part rest ih =>
      simp only [combination, ih]
      rw [weight, ← sum_mul, ← sum_add]
      exact sum_congr fun i _ => by clear ih below pos; grind
  refine Rat.le_trans ?_ (combination_le fun part mem =>
    ⟨(covers.1 part mem).1, below _ (covers.1 part mem).2⟩)
  rw [← tight, swap]
  refine sum_le fun i hi => ?_
  split
  · simpa using Rat.mul_le_mul_of_nonneg_left (covers.2 i hi ‹_›) (pos i hi)
  · have none : ∀ cover, combination (fun _ => 0) cover = 0 := by
      intro cover; induction cover <;> simp [combination, Rat.add_zero, *]
    refine Rat.mul_nonneg (pos i hi) (Rat.le_trans (b := combination (fun _ => 0) cover) (by simp [none]) ?_)
    exact combination_le fun part mem => ⟨(covers.1 part mem).1, by split <;> decide⟩

theorem Subadditive.nonneg (h : Subadditive n f) {S : Nat} (hS : S < 2 ^ n) : 0 ≤ f S := by
  have := h S hS S hS
  rw [Nat.or_self] at this
  clear h; grind

theorem MatroidRank.unit_step (h : MatroidRank n f) {S i : Nat} (hS : S < 2 ^ n) (hi : i < n) :
    f (S ||| 2 ^ i) ≤ f S + 1 := by
  have := h.1.xos.subadditive S hS _ (single_lt hi)
  have single := (h.2 _ (single_lt hi)).2
  rw [weight_single hi] at single
  grind

/-- A polymatroid with whole values, and at most 1 on each item, is the rank of a matroid. -/
theorem matroidRank_of_singles (h : Polymatroid n f) (whole : ∀ S < 2 ^ n, ∃ k : Int, f S = k)
    (singles : ∀ i < n, f (2 ^ i) ≤ 1) : MatroidRank n f := by
  refine ⟨h, fun S hS => ⟨whole S hS, ?_⟩⟩
  revert S
  refine set_induction (by simp [h.1.1, weight_empty]) fun S hS i hi new ih => ?_
  have := h.xos.subadditive S hS _ (single_lt hi)
  have := singles i hi
  rw [weight_insert hi new]
  clear whole singles; grind

/-- Lemma 2 of Balcan, Constantin, Iwata and Wang: matroid ranks satisfy the triple condition. -/
theorem MatroidRank.lienYan (h : MatroidRank n f) : LienYan n f := by
  intro S hS a ha b hb c hc ab _ _ _ _ _
  have meet : (S ||| 2 ^ a) &&& (S ||| 2 ^ b) = S := by itemwise
  have meet' : (S ||| 2 ^ a ||| 2 ^ c) &&& (S ||| 2 ^ b ||| 2 ^ c) = S ||| 2 ^ c := by clear meet; itemwise
  have Sa := insert_lt hS ha
  have Sb := insert_lt hS hb
  have Sc := insert_lt hS hc
  have Sab := insert_lt Sa hb
  have Sac := insert_lt Sa hc
  have Sbc := insert_lt Sb hc
  have mono := fun {T i} (hT : T < 2 ^ n) (hi : i < n) => h.1.1.2 T hT _ (single_lt hi)
  have base := h.1.2 _ Sa _ Sb
  have top := h.1.2 _ Sac _ Sbc
  rw [meet, show S ||| 2 ^ a ||| (S ||| 2 ^ b) = S ||| 2 ^ a ||| 2 ^ b by ac_rfl] at base
  rw [meet', show S ||| 2 ^ a ||| 2 ^ c ||| (S ||| 2 ^ b ||| 2 ^ c) = S ||| 2 ^ a ||| 2 ^ b ||| 2 ^ c by
    ac_rfl] at top
  replace top := Rat.le_trans (Rat.add_le_add_right.2 (mono Sab hc)) top
  have ca := mono Sc ha
  have cb := mono Sc hb
  rw [show S ||| 2 ^ c ||| 2 ^ a = S ||| 2 ^ a ||| 2 ^ c by ac_rfl] at ca
  rw [show S ||| 2 ^ c ||| 2 ^ b = S ||| 2 ^ b ||| 2 ^ c by ac_rfl] at cb
  have ac := mono Sa hc
  have bc := mono Sb hc
  have rises := And.intro (mono hS ha) (And.intro (mono hS hb) (mono hS hc))
  have steps := And.intro (h.unit_step hS ha) (And.intro (h.unit_step hS hb) (h.unit_step hS hc))
  obtain ⟨r, e⟩ := (h.2 _ hS).1
  obtain ⟨ra, ea⟩ := (h.2 _ Sa).1
  obtain ⟨rb, eb⟩ := (h.2 _ Sb).1
  obtain ⟨rc, ec⟩ := (h.2 _ Sc).1
  obtain ⟨rab, eab⟩ := (h.2 _ Sab).1
  obtain ⟨rac, eac⟩ := (h.2 _ Sac).1
  obtain ⟨rbc, ebc⟩ := (h.2 _ Sbc).1
  simp only [e, ea, eb, ec, eab, eac, ebc, Rat.max_def] at base top ca cb ac bc rises steps ⊢
  norm_cast at base top ca cb ac bc rises steps ⊢
  split <;> rw [Rat.intCast_le_intCast] <;> omega

theorem MatroidRank.grossSubstitutes (h : MatroidRank n f) : GrossSubstitutes n f := ⟨h.1.2, h.lienYan⟩

end Certify
